// fast-check generators of the query trees of query-trees.js and the operations of operations.js.

import fc from 'fast-check';
import {
  DAY_MS,
  FIRST_DAY,
  FIRST_ENTRY,
  INDEX_OPTIONS,
  IRREGULAR_TIMES,
  KEY_PARTS,
  KEYWORDS,
  LABELS,
  META_NAMES,
  NAMES,
  TIME_ZONES,
  WORDS,
} from './corpus.js';
import { MAPS } from './operations.js';

const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const record = (shape) => fc.record(shape, { noNullPrototype: true });
const typed = (type, shape = {}) => record({ type: fc.constant(type), ...shape });
const weighted = (...pairs) =>
  fc.oneof(...pairs.map(([weight, arbitrary]) => ({ weight, arbitrary })));

const TEXT_FIELDS = ['subject', 'body', 'to', 'items.note', 'size.unit'];
const KEYWORD_FIELDS = INDEX_OPTIONS.keywords;
const NUMBER_FIELDS = ['size', 'scores', 'user.age', 'items.price'];
const DATE_FIELDS = ['date', 'seen'];
const BOOLEAN_FIELDS = ['urgent', 'votes'];
/** `reindex` may change the kinds of the first two. No document has the last. */
const OTHER_FIELDS = ['user.name', 'mark', 'absent'];
const anyField = fc.constantFrom(
  ...[TEXT_FIELDS, KEYWORD_FIELDS, NUMBER_FIELDS, DATE_FIELDS, BOOLEAN_FIELDS, OTHER_FIELDS].flat(),
);
const topLevelFields = fc.shuffledSubarray([...Object.keys(FIRST_ENTRY.fields), 'user.age'], {
  maxLength: 4,
});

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
const nearClockChange = fc
  .tuple(fc.constantFrom(...IRREGULAR_TIMES), fc.integer({ min: -2, max: 2 }))
  .map(([time, hours]) => new Date(time + hours * 3_600_000));
const textField = maybe(fc.constantFrom('subject', 'body', ...TEXT_FIELDS));
const rarely = fc.constantFrom(false, false, false, true);
const words = (minLength, maxLength) =>
  typed('words', {
    field: textField,
    words: fc.array(word, { minLength, maxLength }),
    prefix: rarely,
  });

const listRange = (field, end) =>
  typed('range', { field, from: maybe(end), to: maybe(end), isList: fc.constant(true) });

const leaf = weighted(
  [10, words(1, 1)],
  [5, words(2, 3)],
  [
    1,
    typed('words', {
      field: fc.constant('user.name'),
      words: fc.tuple(fc.constantFrom(...NAMES).map((name) => name.toLowerCase())),
      prefix: rarely,
    }),
  ],
  [2, typed('boolean', { field: fc.constantFrom(...BOOLEAN_FIELDS), value: fc.boolean() })],
  [1, listRange(fc.constantFrom('scores', 'user.age', 'items.price'), size)],
  [1, listRange(fc.constant('seen'), nearClockChange)],
  [1, typed('id', { ids: fc.array(fc.oneof(fc.nat(30), fc.nat(3000)), { maxLength: 8 }) })],
  [3, typed('label', { name: label })],
  [
    2,
    typed('keyword', {
      field: fc.constantFrom(...KEYWORD_FIELDS),
      value: fc.constantFrom(...KEYWORDS, 't'),
      prefix: rarely,
    }),
  ],
  [1, typed('range', { field: fc.constant('size'), from: maybe(size), to: maybe(size) })],
  [1, typed('range', { field: fc.constant('date'), from: maybe(date), to: maybe(date) })],
  [2, typed('key', keyRange)],
  [2, typed('has', { field: anyField })],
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

const numeric = fc.constantFrom(...NUMBER_FIELDS, ...DATE_FIELDS);
/** Now and then a field of any kind, which may be refused. */
const mostly = (field) => weighted([20, field], [1, anyField]);
const unit = fc.constantFrom(
  'second',
  'minute',
  'hour',
  'hour',
  'day',
  'day',
  'week',
  'month',
  'year',
);
const percent = fc.oneof(fc.constantFrom(0, 50, 100, 12.5, 99.75), fc.nat(100));

function summariesOfDepth(depth) {
  const each = depth === 0 ? fc.constant(undefined) : maybe(summariesOfDepth(depth - 1));
  const histogram = (field, every) => record({ histogram: field, every, each });
  const summary = weighted(
    [4, record({ top: anyField, limit: maybe(fc.constantFrom(1, 2, 5, 40)), each })],
    [2, record({ distinct: anyField })],
    [2, record({ stats: mostly(numeric) })],
    [
      2,
      record({
        percentiles: mostly(numeric),
        at: fc.array(percent, { minLength: 1, maxLength: 4 }),
      }),
    ],
    [4, histogram(mostly(fc.constantFrom('seen', 'seen', 'date')), unit)],
    [2, histogram(mostly(fc.constantFrom(...NUMBER_FIELDS)), fc.constantFrom(0.5, 1, 4, 64))],
    [1, histogram(fc.constantFrom(...DATE_FIELDS), fc.constantFrom(1, 900_000, 30 * DAY_MS))],
  );
  return fc
    .array(summary, { minLength: 1, maxLength: 1 + depth })
    .map((list) => Object.fromEntries(list.map((item, i) => [`summary${i}`, item])));
}

const sortFields = fc.uniqueArray(fc.tuple(anyField, fc.constantFrom('asc', 'desc')), {
  minLength: 1,
  maxLength: 3,
  selector: ([field]) => field,
});

/** A query with the options of every read that is asked about it. */
export const question = fc.record({
  tree: queryTree,
  order: fc.constantFrom('newest', 'oldest'),
  limit: fc.oneof(fc.integer({ min: 1, max: 12 }), fc.integer({ min: 100, max: 300 })),
  /** Shares of the last id. */
  after: fc.nat(60).map((percent) => percent / 100),
  before: fc.nat(70).map((percent) => 0.4 + percent / 100),
  orderBy: maybe(fc.constantFrom('size', 'date')),
  collapse: maybe(fc.constantFrom(...KEYWORD_FIELDS)),
  /** The further options of a second series of pages. */
  paging: record({
    orderBy: weighted([5, sortFields], [1, maybe(numeric)]),
    offset: maybe(fc.oneof(fc.nat(5), fc.nat(200))),
    select: maybe(fc.oneof(topLevelFields, fc.array(anyField, { maxLength: 4 }))),
    snippet: maybe(fc.constantFrom(['body'], ['subject', 'body'])),
  }),
  labelPrefix: fc.constantFrom('', 'in', 'inbox', 'inboxes', 'trips/', 'u', 'ü', '😀'),
  summaries: summariesOfDepth(2),
  timeZone: fc.constantFrom(...TIME_ZONES),
  keys: fc.record({ ...keyRange, reverse: fc.boolean() }),
});

const seed = fc.noBias(fc.nat());
const target = fc.nat(5000);
/** A document by its id or, less often, by one of the keys that are most in use. */
const ref = {
  target,
  key: weighted([3, fc.constant(undefined)], [1, fc.constantFrom(...KEY_PARTS)]),
};
/** Narrow, so that a deletion leaves most of the index. */
const fewMatches = typed('and', { children: fc.tuple(words(1, 1), words(1, 1), queryTree) });
const labelChanges = fc
  .uniqueArray(label, { minLength: 1, maxLength: 3 })
  .chain((labels) =>
    fc.nat(labels.length).map((n) => ({ add: labels.slice(n), remove: labels.slice(0, n) })),
  );

const changedFields = topLevelFields.filter((names) => names.length > 0);

/** One commit's worth of writing, or a write that is refused. */
export const write = weighted(
  [6, typed('add', { seed, ifAbsent: rarely })],
  [3, typed('addAll', { seed, count: fc.nat(30), ifAbsent: rarely })],
  [1, typed('addAll', { seed, count: fc.integer({ min: 130, max: 700 }), ifAbsent: rarely })],
  [1, typed('addMismatch', { seed })],
  [
    5,
    typed('update', {
      ...ref,
      seed,
      names: weighted([4, changedFields], [1, fc.constant(undefined)]),
      changes: maybe(labelChanges),
    }),
  ],
  [1, typed('updateMismatch', { target })],
  [3, typed('delete', ref)],
  [1, typed('deleteWhere', { tree: fewMatches })],
  [3, typed('addLabel', { ...ref, label })],
  [2, typed('removeLabel', { ...ref, label })],
  [2, typed('relabel', { tree: queryTree, changes: labelChanges })],
  [1, typed('setMeta', { name: fc.constantFrom(...META_NAMES), text: fc.string() })],
);

/** What `promises` can do. */
export const promisedWrite = weighted(
  [2, write],
  [1, typed('batch', { writes: fc.array(write, { maxLength: 4 }) })],
);

export const reindexing = typed('reindex', {
  keywords: maybe(fc.constantFrom(KEYWORD_FIELDS, [...KEYWORD_FIELDS, 'user.name'])),
  map: maybe(fc.constantFrom(...Object.keys(MAPS))),
});

export const operation = weighted(
  [5, write],
  [1, typed('transaction', { writes: fc.array(write, { maxLength: 8 }), throws: rarely })],
);
