import fc from 'fast-check';
import { Query } from 'rockchuck';
import { describe, expect, test } from 'vitest';
import { FIRST_ENTRY, INDEX_OPTIONS, randomEntries } from './support/corpus.js';
import { coded, indexOf } from './support/fixtures.js';

const canonical = (text, options) => Query.parse(text, options).toString();

describe('well-formed text', () => {
  test.each([
    ['a AND b', 'a b'],
    ['a (b OR c)', 'a b OR c'],
    ['(a b) OR c', '(a b) OR c'],
    ['a or b', 'a or b'],
    ['NOT a', '-a'],
    ['NOT(a OR b)', '-(a OR b)'],
    ['NOT -a', 'a'],
    ['a OR NOT b c', 'a OR -b c'],
    ['ORANGE NOTE ANDES "OR"', 'ORANGE NOTE ANDES "OR"'],
    ['check-in -~spam', 'check-in -~spam'],
    ['«a b» „c d“', '"a b" "c d"'],
    ['a\u00a0b\u3000c', 'a b c'],
    ['"say \\"a\\" \\\\ \\n"', '"say \\"a\\" \\\\ \\\\n"'],
    ['f:(a OR b) g:"c d"*', 'f:(a OR b) g:"c d"*'],
    ['"my field":a', '"my field":a'],
    ['~"trips/new york" ~"a"', '~"trips/new york" ~a'],
    ['kern** f:* *', 'kern* f:* *'],
  ])('%j reads as %j', (text, expected) => {
    expect(canonical(text)).toBe(expected);
    expect(canonical(text, { strict: true })).toBe(expected);
  });
});

describe('a mistake', () => {
  test.each([
    ['a "b c', 'a "b c"', 2],
    ['a (b OR c', 'a b OR c', 2],
    ['a) b', 'a b', 1],
    ['OR a', 'a', 0],
    ['a OR', 'a', 2],
    ['a AND', 'a', 2],
    ['a OR OR b', 'a OR b', 2],
    ['a NOT', 'a', 2],
    ['a NOT OR b', 'a OR b', 2],
    ['a - b', 'a b', 2],
    ['"a", OR b', 'a OR b', 3],
    ['a … b', 'a b', 2],
    ['a ~', 'a', 2],
    ['a ()', 'a', 2],
    ['a ""', 'a', 2],
    ['a from:', 'a "from:"', 6],
    ['-!!', '-*', 1],
  ])('in %j is repaired to %j, or with strict refused', (text, repaired, offset) => {
    expect(canonical(text)).toBe(repaired);
    expect(() => Query.parse(text, { strict: true })).toThrow(
      coded('PARSE', new RegExp(`offset ${offset}\\b`)),
    );
  });
});

describe('any text', () => {
  const piece = fc.oneof(
    fc.constantFrom(...'the a of ab kern t1 T1 x 7 2024 2024-03 .. > <= 1.5'.split(' ')),
    fc.constantFrom(' ', ' ', ' ', ' OR ', ' AND ', ' NOT ', ...'()()"-~*:\\!“\0\u00a0\ud800'),
    fc.constantFrom('subject:', 'body:', 'size:', 'date:', 'thread:', '~inbox', '[Asia/Tokyo]'),
    fc.string({ unit: 'binary', maxLength: 2 }),
  );
  const text = fc.array(piece, { maxLength: 14, size: 'max' }).map((pieces) => pieces.join(''));
  const options = fc.constantFrom(
    {},
    { timeZone: 'America/New_York' },
    { defaultFields: ['subject', 'to'] },
    { fields: ['subject', 'size'] },
  );
  const check = (...args) => fc.assert(fc.property(...args), { seed: 1, numRuns: 5000 });
  const corpus = () => indexOf([FIRST_ENTRY, ...randomEntries(1, 200)], INDEX_OPTIONS);

  test('prints as text that prints the same', () => {
    check(text, options, (typed, parseOptions) => {
      const printed = canonical(typed, parseOptions);
      expect(canonical(printed)).toBe(printed);
    });
  });

  test('finds the same after a round trip through toString', () => {
    const index = corpus();
    const fields = Object.keys(index.stats().fields);
    check(text, options, (typed, parseOptions) => {
      const query = Query.parse(typed, { fields, ...parseOptions });
      for (const variant of [query, query.not(), query.and('~inbox')]) {
        expect(index.search(variant.toString())).toEqual(index.search(variant));
      }
    });
  });

  test('cannot escape a tenant', () => {
    const index = corpus();
    const tenant = Query.key(['a']);
    const own = new Set(index.search(tenant));
    check(text, (typed) => {
      const expected = index.search(typed).filter((id) => own.has(id));
      expect(index.search(Query.parse(typed).and(tenant))).toEqual(expected);
    });
  });

  test('is read alike by strict parsing, unless that refuses it', () => {
    check(text, (typed) => {
      let strict;
      try {
        strict = canonical(typed, { strict: true });
      } catch (error) {
        expect(error).toEqual(coded('PARSE', /offset \d+/));
        return;
      }
      expect(strict).toBe(canonical(typed));
    });
  });

  test('stays text inside a built query', () => {
    const index = indexOf([], { keywords: ['tag'] });
    const label = text.filter((name) => name !== '');
    fc.assert(
      fc.property(label, (value) => {
        const id = index.add({ fields: { tag: value }, labels: [value] });
        for (const query of [Query.term('tag', value), Query.label(value)]) {
          expect(index.search(query.toString())).toEqual([id]);
        }
        index.delete(id);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});

describe('limits', () => {
  const nested = (depth) => `${'a b OR -body:('.repeat(depth)}c${')'.repeat(depth)}`;

  test('allow 128 levels and 8,192 clauses', () => {
    const index = indexOf(['a b c']);
    expect(index.search(nested(128))).toEqual([1]);
    expect(index.search(Array(8192).fill('body:a').join(' OR '))).toEqual([1]);
  });

  test.each([
    ['nesting', nested(129)],
    ['open parentheses', '('.repeat(500_000)],
    ['clauses', 'a '.repeat(8193)],
    ['length', 'a'.repeat(2 ** 20 + 1)],
  ])('refuse too much %s', (_, text) => {
    expect(() => Query.parse(text)).toThrow(coded('LIMIT'));
  });

  test('do not count a run of negations as nesting', () => {
    expect(canonical(`${'NOT '.repeat(100_001)}${'-'.repeat(100_000)}a`)).toBe('-a');
  });

  test('let a loop build a long disjunction, but not a deep or exponential tree', () => {
    const grow = (steps, step) => Array.from({ length: steps }).reduce(step, Query.parse('a'));
    expect(indexOf(['w7']).search(grow(8000, (q, _, i) => q.or(`w${i}`)))).toEqual([1]);
    expect(() => grow(1000, (q) => q.and('b').not())).toThrow(coded('LIMIT', /nested/));
    expect(() => grow(100, (q) => q.or(q))).toThrow(coded('LIMIT', /clauses/));
  });
});
