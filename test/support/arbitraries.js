// fast-check generators of the query trees of query-trees.js and the operations of operations.js.

import fc from 'fast-check';
import { DAY_MS, FIRST_DAY, KEY_PARTS, KEYWORDS, LABELS, META_NAMES, WORDS } from './corpus.js';

const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const typed = (type, shape = {}) =>
  fc.record({ type: fc.constant(type), ...shape }, { noNullPrototype: true });
const weighted = (...pairs) =>
  fc.oneof(...pairs.map(([weight, arbitrary]) => ({ weight, arbitrary })));

const word = weighted(
  [3, fc.constantFrom(...WORDS.slice(0, 4))],
  [3, fc.constantFrom(...WORDS.slice(0, 20))],
  [2, fc.constantFrom(...WORDS, 'absent', 'w', 'k')],
);
const label = fc.constantFrom(...LABELS, 'late');
const keyParts = fc.array(fc.constantFrom(...KEY_PARTS), { maxLength: 2 });
const keyRange = { prefix: keyParts, from: maybe(keyParts), to: maybe(keyParts) };
const size = fc.integer({ min: -50, max: 170 }).map((quarters) => quarters / 4);
const date = fc.integer({ min: -20, max: 200 }).map((days) => new Date(FIRST_DAY + days * DAY_MS));
const textField = maybe(fc.constantFrom('subject', 'body', 'to'));
const rarely = fc.constantFrom(false, false, false, true);
const words = (minLength, maxLength) =>
  typed('words', {
    field: textField,
    words: fc.array(word, { minLength, maxLength }),
    prefix: rarely,
  });

const leaf = weighted(
  [8, words(1, 1)],
  [4, words(2, 3)],
  [3, typed('label', { name: label })],
  [
    2,
    typed('keyword', {
      field: fc.constantFrom('thread', 'tags'),
      value: fc.constantFrom(...KEYWORDS, 't'),
      prefix: rarely,
    }),
  ],
  [1, typed('range', { field: fc.constant('size'), from: maybe(size), to: maybe(size) })],
  [1, typed('range', { field: fc.constant('date'), from: maybe(date), to: maybe(date) })],
  [2, typed('key', keyRange)],
  [1, typed('has', { field: fc.constantFrom('subject', 'to', 'size', 'date', 'tags') })],
  [1, typed('all')],
);

function treeOfDepth(depth) {
  if (depth === 0) return leaf;
  const child = treeOfDepth(depth - 1);
  const children = fc.array(child, { minLength: 2, maxLength: 3 });
  return weighted(
    [4, leaf],
    [2, typed('and', { children })],
    [2, typed('or', { children })],
    [1, typed('not', { child })],
  );
}

export const queryTree = treeOfDepth(3);

/** A query with the options of every read that is asked about it. */
export const question = fc.record({
  tree: queryTree,
  order: fc.constantFrom('newest', 'oldest'),
  limit: fc.oneof(fc.integer({ min: 1, max: 12 }), fc.integer({ min: 100, max: 300 })),
  /** Shares of the last id. */
  after: fc.nat(60).map((percent) => percent / 100),
  before: fc.nat(70).map((percent) => 0.4 + percent / 100),
  orderBy: maybe(fc.constantFrom('size', 'date')),
  collapse: maybe(fc.constantFrom('thread', 'tags')),
  keys: fc.record({ ...keyRange, reverse: fc.boolean() }),
});

const seed = fc.noBias(fc.nat());
const target = fc.nat(5000);
/** Narrow, so that a deletion leaves most of the index. */
const fewMatches = typed('and', { children: fc.tuple(words(1, 1), words(1, 1), queryTree) });
const labelChanges = fc
  .uniqueArray(label, { minLength: 1, maxLength: 3 })
  .chain((labels) =>
    fc.nat(labels.length).map((n) => ({ add: labels.slice(n), remove: labels.slice(0, n) })),
  );

/** One commit's worth of writing, or a write that is refused. */
export const write = weighted(
  [6, typed('add', { seed, ifAbsent: rarely })],
  [3, typed('addAll', { seed, count: fc.nat(30), ifAbsent: rarely })],
  [1, typed('addAll', { seed, count: fc.integer({ min: 130, max: 700 }), ifAbsent: rarely })],
  [1, typed('addMismatch', { seed })],
  [3, typed('delete', { target })],
  [1, typed('deleteWhere', { tree: fewMatches })],
  [3, typed('addLabel', { target, label })],
  [2, typed('removeLabel', { target, label })],
  [2, typed('relabel', { tree: queryTree, changes: labelChanges })],
  [1, typed('setMeta', { name: fc.constantFrom(...META_NAMES), text: fc.string() })],
);

export const operation = weighted(
  [5, write],
  [1, typed('transaction', { writes: fc.array(write, { maxLength: 8 }), throws: rarely })],
);
