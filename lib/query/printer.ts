// A tree to text that parses back, with no options, to a query of the same meaning.

import { NodeKind, UnknownField, WordFlags } from '../wire/protocol.generated.js';
import { Char, classAt, hasTokens, isEscapable, isOperator, mayBind } from './characters.js';
import * as nodes from './nodes.js';
import {
  type FieldNode,
  LITERAL,
  type Node,
  RangeKind,
  type RangeNode,
  type WordNode,
} from './nodes.js';
import { looksLikeComparison, nextBelow } from './readings.js';

const NOTHING = nodes.negation(nodes.ALL);

export function print(node: Node): string {
  // The parser itself marks the root as typed.
  return printNode(typeable(node.kind === NodeKind.typed ? node.detail : node));
}

/** The same query in only the nodes that text can give. */
function typeable(node: Node, defaultFields?: readonly string[]): Node {
  switch (node.kind) {
    case NodeKind.none:
      return NOTHING;
    case NodeKind.conjunction:
    case NodeKind.disjunction:
      return nodes.group(
        node.kind,
        node.detail.map((child) => typeable(child, defaultFields)),
      );
    case NodeKind.negation:
      return nodes.negation(typeable(node.detail, defaultFields));
    case NodeKind.defaults:
      return typeable(node.detail.child, node.detail.fields);
    case NodeKind.typed:
      return orNothing(typeable(node.detail, defaultFields));
    case NodeKind.word: {
      // Text has no name for every field.
      if (defaultFields === undefined || defaultFields.includes('*')) return node;
      const value = nodes.bareWord(node.text, node.flags | LITERAL);
      const choices = defaultFields.map((name) => nodes.field(name, UnknownField.text, value));
      return choices.length === 0 ? NOTHING : nodes.group(NodeKind.disjunction, choices);
    }
    case NodeKind.field: {
      const child = node.detail;
      if (child.kind === NodeKind.range) return comparisons(node.text, child);
      const isBuiltWord = node.flags === UnknownField.nothing && child.kind === NodeKind.word;
      return isBuiltWord && !hasTokens(child.text) ? orNothing(node) : node;
    }
    case NodeKind.key:
      // Text cannot name keys or ids, so these are only for people to read.
      return nodes.bareWord(`key ${JSON.stringify(node.detail).replaceAll('"', "'")}`, LITERAL);
    case NodeKind.ids:
      return nodes.bareWord(`id ${node.detail.join(' ')}`, LITERAL);
    default:
      return node;
  }
}

/** Keeps a part from vanishing from the query around it, should all of its words be dropped. */
function orNothing(node: Node): Node {
  return nodes.group(NodeKind.disjunction, [node, NOTHING]);
}

function comparisons(field: string, { flags, detail: [from, to] }: RangeNode): Node {
  if (from >= to) return NOTHING;
  const show = (end: number) => (flags === RangeKind.date ? new Date(end).toJSON() : end);
  const inField = (text: string) => nodes.field(field, UnknownField.text, nodes.fieldWord(text, 0));
  if (from === -Infinity && to === Infinity) {
    return nodes.field(field, UnknownField.text, nodes.PRESENT);
  }
  if (from === -Infinity) return inField(`<${show(to)}`);
  if (to === Infinity) return inField(`>=${show(from)}`);
  // Two comparisons would not do: in a list, each could be met by a different value.
  return inField(`${show(from)}..${show(flags === RangeKind.date ? to - 1 : nextBelow(to))}`);
}

function printNode(node: Node): string {
  switch (node.kind) {
    case NodeKind.conjunction:
    case NodeKind.disjunction:
      return node.detail
        .map((child) => printOperand(node, child))
        .join(node.kind === NodeKind.conjunction ? ' ' : ' OR ');
    case NodeKind.negation:
      return `-${printOperand(node, node.detail)}`;
    case NodeKind.label:
      return `~${endsWord(node.text) ? quote(node.text) : node.text}`;
    case NodeKind.word:
      return printWord(node, false);
    case NodeKind.field:
      return printField(node);
    default:
      return '*';
  }
}

function printOperand(parent: Node, child: Node): string {
  return nodes.needsParentheses(parent.kind, child) ? `(${printNode(child)})` : printNode(child);
}

function endsWord(text: string): boolean {
  for (let i = 0; i < text.length; i++) if (classAt(text, i) >= Char.space) return true;
  return false;
}

function quote(text: string): string {
  let content = '';
  for (let i = 0; i < text.length; i++) content += isEscapable(text, i) ? `\\${text[i]}` : text[i];
  return `"${content}"`;
}

function needsQuotesAtStart(text: string): boolean {
  return endsWord(text) || /^[-~]|:/.test(text);
}

function printWord({ text, flags, detail: readings }: WordNode, afterColon: boolean): string {
  if (readings && (afterColon || text[0] !== '-')) {
    const value = readings.dates && readings.zone ? `${text}[${readings.zone.name}]` : text;
    // A value that is still being typed is a prefix too, should its field hold text.
    const isPrefix = (flags & (WordFlags.prefix | WordFlags.comparison)) === WordFlags.prefix;
    return isPrefix ? `(${value} OR ${quote(text)}*)` : value;
  }
  const needsQuotes =
    (afterColon
      ? endsWord(text) || !mayBind(text, 0)
      : needsQuotesAtStart(text) || isOperator(text)) ||
    /^$|[*\]]$/.test(text) ||
    (flags & LITERAL && looksLikeComparison(text));
  return (needsQuotes ? quote(text) : text) + (flags & WordFlags.prefix ? '*' : '');
}

function printField({ text, flags, detail: child }: FieldNode): string {
  const name = needsQuotesAtStart(text) ? quote(text) : text;
  if (flags === UnknownField.word) return `${name}:(${printNode(child)})`;
  return `${name}:${child.kind === NodeKind.word ? printWord(child, true) : '*'}`;
}
