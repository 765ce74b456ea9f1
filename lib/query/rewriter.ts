import type { Term } from '../types.js';
import { NodeKind, UnknownField, WordFlags } from '../wire/protocol.generated.js';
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
    case NodeKind.word: {
      const replacement = rule.replace({ field: scope?.text, text: node.text });
      if (typeof replacement !== 'string') return replacement;
      return replacement === node.text ? undefined : respell(node, replacement, scope, rule.zone);
    }
    case NodeKind.field:
      return rewrite(node.detail, rule, node);
    case NodeKind.conjunction:
    case NodeKind.disjunction: {
      const results = node.detail.map((child) => rewrite(child, rule, scope));
      if (results.every((result) => result === undefined)) return undefined;
      const children = node.detail.map((child, i) => results[i] ?? within(scope, child));
      return nodes.group(node.kind, children);
    }
    case NodeKind.negation:
    case NodeKind.typed: {
      const child = rewrite(node.detail, rule, scope);
      return (
        child && (node.kind === NodeKind.negation ? nodes.negation(child) : nodes.typed(child))
      );
    }
    case NodeKind.defaults: {
      const child = rewrite(node.detail.child, rule, scope);
      return child && nodes.defaults(node.detail.fields, child);
    }
    default:
      return undefined;
  }
}

function within(scope: FieldNode | undefined, node: Node): Node {
  if (scope === undefined || node.kind === NodeKind.label) return node;
  return nodes.field(scope.text, scope.flags, node, scope.offset);
}

function respell(old: WordNode, text: string, scope?: FieldNode, zone?: TimeZone): Node {
  nodes.checkQueryLength(text.length);
  const flags = old.flags & (WordFlags.prefix | WordFlags.unfinished | WordFlags.strict | LITERAL);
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
