// The immutable tree of a query. Its kinds are those of the wire. No tree past the limits on
// clauses and nesting can be made, so whatever walks one may recurse.

import { limits } from '../addon.js';
import { limitError } from '../errors.js';
import type { KeyRange } from '../wire/keys.js';
import { NodeKind, WordFlags } from '../wire/protocol.generated.js';
import {
  type Interval,
  looksLikeComparison,
  type Readings,
  readingsOf,
  wholeNumberReading,
} from './readings.js';
import type { TimeZone } from './time-zone.js';

/** Beside the wire's word flags: the word was quoted or built, so `>5` is not a comparison. */
export const LITERAL = 0x100;

/** Which kind of field a built range is for. */
export const RangeKind = { either: 0, number: 1, date: 2 } as const;

/** The offset of a part that was not typed. */
export const NOWHERE = -1;

/** Every node has every property, which keeps the code that reads them monomorphic. */
interface Shape<K extends keyof typeof NodeKind, Detail = undefined> {
  readonly kind: (typeof NodeKind)[K];
  /** A word, or the name of a label or field. */
  readonly text: string;
  /** WordFlags, an UnknownField or a RangeKind. */
  readonly flags: number;
  readonly detail: Detail;
  /** Where it stands in the typed text, or NOWHERE. */
  readonly offset: number;
  readonly clauses: number;
  /** How deep its parentheses go when it is typed. */
  readonly nesting: number;
}

export type WordNode = Shape<'word', Readings | undefined>;
export type FieldNode = Shape<'field', Node>;
export type GroupNode = Shape<'conjunction' | 'disjunction', readonly Node[]>;
export type RangeNode = Shape<'range', Interval>;
export type Node =
  | Shape<'none' | 'all' | 'present' | 'label'>
  | Shape<'negation' | 'typed', Node>
  | Shape<'defaults', { fields: readonly string[]; child: Node }>
  | Shape<'key', KeyRange>
  | Shape<'ids', readonly number[]>
  | WordNode
  | FieldNode
  | GroupNode
  | RangeNode;

function make(
  kind: Node['kind'],
  text: string,
  flags: number,
  detail: Node['detail'],
  clauses: number,
  nesting: number,
  offset = NOWHERE,
): Node {
  return { kind, text, flags, detail, offset, clauses, nesting } as Node;
}

export function checkSize(clauses: number, nesting: number): void {
  if (clauses > limits.clauses) throw limitError('The query', limits.clauses, 'clauses');
  if (nesting > limits.nesting) throw limitError('The query', limits.nesting, 'nested levels');
}

export function checkQueryLength(length: number): void {
  if (length > limits.queryBytes) throw limitError('The query', limits.queryBytes, 'bytes');
}

/** `OR` binds tighter than a space; a minus or a field takes only the next thing. */
export function needsParentheses(parent: Node['kind'], child: Node): boolean {
  switch (child.kind) {
    case NodeKind.conjunction:
    case NodeKind.typed:
    case NodeKind.defaults:
      return true;
    case NodeKind.disjunction:
      return parent !== NodeKind.conjunction;
    case NodeKind.negation:
    case NodeKind.field:
    case NodeKind.label:
      return parent === NodeKind.field;
    default:
      return false;
  }
}

function nestingUnder(parent: Node['kind'], child: Node): number {
  return child.nesting + (needsParentheses(parent, child) ? 1 : 0);
}

function wrap(
  kind: Node['kind'],
  child: Node,
  detail: Node['detail'],
  text = '',
  flags = 0,
  offset = NOWHERE,
): Node {
  const nesting = nestingUnder(kind, child);
  checkSize(child.clauses, nesting);
  return make(kind, text, flags, detail, child.clauses, nesting, offset);
}

export const NONE = make(NodeKind.none, '', 0, undefined, 1, 0);
/** Typed text that had nothing to search for. Negating it is a slip, unlike negating NONE. */
export const BLANK = make(NodeKind.none, '', 0, undefined, 1, 0, 0);
export const ALL = make(NodeKind.all, '', 0, undefined, 1, 0);
export const PRESENT = make(NodeKind.present, '', 0, undefined, 1, 0);

export function label(name: string): Node {
  return make(NodeKind.label, name, 0, undefined, 1, 0);
}

/** A word that ends in a star is no number or date, but one that is still being typed may be. */
export function hasStar(flags: number): boolean {
  return (flags & (WordFlags.prefix | WordFlags.unfinished)) === WordFlags.prefix;
}

/** A word without a field. Default fields may hold numbers, which it matches by whole value. */
export function bareWord(text: string, flags: number, offset = NOWHERE): Node {
  const readings = hasStar(flags) ? undefined : wholeNumberReading(text);
  return make(NodeKind.word, text, flags, readings, 1, 0, offset);
}

/** A word for a named field, which may prove to hold numbers or dates. */
export function fieldWord(text: string, flags: number, zone?: TimeZone, offset = NOWHERE): Node {
  const readings = hasStar(flags) ? undefined : readingsOf(text, (flags & LITERAL) !== 0, zone);
  const comparison = readings && looksLikeComparison(text) ? WordFlags.comparison : 0;
  return make(NodeKind.word, text, flags | comparison, readings, 1, 0, offset);
}

export function ids(list: readonly number[]): Node {
  return make(NodeKind.ids, '', 0, list, 1, 0);
}

export function range(kind: number, interval: Interval): Node {
  return make(NodeKind.range, '', kind, interval, 1, 0);
}

export function keys(keyRange: KeyRange): Node {
  return make(NodeKind.key, '', 0, keyRange, 1, 0);
}

export function field(name: string, ifUnknown: number, child: Node, offset = NOWHERE): Node {
  return wrap(NodeKind.field, child, child, name, ifUnknown, offset);
}

export function negation(child: Node): Node {
  return child.kind === NodeKind.negation ? child.detail : wrap(NodeKind.negation, child, child);
}

export function typed(child: Node): Node {
  return wrap(NodeKind.typed, child, child);
}

export function defaults(fields: readonly string[], child: Node): Node {
  return wrap(NodeKind.defaults, child, { fields, child });
}

/** Joins one or more operands, and keeps the array. Those of its own kind are flattened. */
export function group(kind: GroupNode['kind'], operands: readonly Node[]): Node {
  if (operands.length === 1) return operands[0] as Node;
  let clauses = 0;
  let nesting = 0;
  let isFlat = true;
  for (let i = 0; i < operands.length; i++) {
    const operand = operands[i] as Node;
    if (operand.kind === kind) isFlat = false;
    clauses += operand.clauses;
    const depth = operand.kind === kind ? operand.nesting : nestingUnder(kind, operand);
    if (depth > nesting) nesting = depth;
  }
  checkSize(clauses, nesting);
  return make(kind, '', 0, isFlat ? operands : flatten(kind, operands), clauses, nesting);
}

function flatten(kind: GroupNode['kind'], operands: readonly Node[]): Node[] {
  return ([] as Node[]).concat(
    ...operands.map((node) => (node.kind === kind ? node.detail : node)),
  );
}
