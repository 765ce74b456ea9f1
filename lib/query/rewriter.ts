import type { Term } from '../types.js';
import { Kind, UnknownField, WordFlags } from '../wire/protocol.js';
import { hasTokens } from './characters.js';
import * as nodes from './nodes.js';
import { type FieldNode, LITERAL, type Node, type WordNode } from './nodes.js';
import type { TimeZone } from './time-zone.js';

interface Rule {
  replace(term: Term): string | Node | undefined;
  zone: TimeZone | undefined;
}

/**
 * Gives `undefined` if nothing under the node changes. Otherwise the result stands on its own: the
 * enclosing field moves onto the parts that remain, so that a replacement such as a label is free
 * of it even when the index has no such field.
 */
export function rewrite(node: Node, rule: Rule, scope?: FieldNode): Node | undefined {
  switch (node.kind) {
    case Kind.word: {
      const replacement = rule.replace({ field: scope?.text, text: node.text });
      if (typeof replacement !== 'string') return replacement;
      return replacement === node.text ? undefined : respell(node, replacement, scope, rule.zone);
    }
    case Kind.field:
      return rewrite(node.detail, rule, node);
    case Kind.conjunction:
    case Kind.disjunction: {
      const results = node.detail.map((child) => rewrite(child, rule, scope));
      if (results.every((result) => result === undefined)) return undefined;
      const children = node.detail.map((child, i) => results[i] ?? within(scope, child));
      return nodes.group(node.kind, children);
    }
    case Kind.negation:
    case Kind.typed: {
      const child = rewrite(node.detail, rule, scope);
      return child && (node.kind === Kind.negation ? nodes.negation(child) : nodes.typed(child));
    }
    case Kind.defaults: {
      const child = rewrite(node.detail.child, rule, scope);
      return child && nodes.defaults(node.detail.fields, child);
    }
    default:
      return undefined;
  }
}

function within(scope: FieldNode | undefined, node: Node): Node {
  if (scope === undefined || node.kind === Kind.label) return node;
  return nodes.field(scope.text, scope.flags, node, scope.offset);
}

function respell(old: WordNode, text: string, scope?: FieldNode, zone?: TimeZone): Node {
  nodes.checkQueryLength(text.length);
  const flags = old.flags & (WordFlags.prefix | WordFlags.strict | LITERAL);
  if (scope === undefined)
    return hasTokens(text) ? nodes.bareWord(text, flags, old.offset) : nodes.BLANK;
  const ifUnknown = hasTokens(text) ? scope.flags : UnknownField.nothing;
  return nodes.field(
    scope.text,
    ifUnknown,
    nodes.fieldWord(text, flags, zone, old.offset),
    scope.offset,
  );
}
