// Slips that would otherwise change or show the wrong documents.

import { Query } from 'rockchuck';
import { expect, test } from 'vitest';
import { coded, indexOf } from './support/fixtures.js';

const tickets = () =>
  indexOf(
    [1, 2, 3, 4].map((n) => ({
      key: ['acme', n],
      fields: { n, status: n > 1 ? 'open' : 'closed', release: '41' },
    })),
  );
const TENANT = Query.key('acme');

test.each([
  ['a misspelt field outside `fields`', Query.parse('-stauts:open', { fields: ['status'] })],
  ['the same, parsed strictly', Query.parse('-stauts:open', { fields: ['status'], strict: true })],
  ['a mistake in an operand that was text', Query.all().and('status:open OR')],
  ['a comparison on a text field', Query.parse('-release:>=40')],
])('a change refuses %s, wherever it stands', (_, query) => {
  const index = tickets();
  expect(index.count(query)).toBeGreaterThan(0);
  for (const within of [query, TENANT.and(query), query.not().not()]) {
    expect(() => index.deleteWhere(within)).toThrow(coded('PARSE'));
    expect(() => index.relabel(within, { add: ['old'] })).toThrow(coded('PARSE'));
  }
  expect(index.count('-~old')).toBe(4);
});

test('an argument that would be ignored is refused', async () => {
  const index = tickets();
  expect(() => TENANT.not('status:open')).toThrow(/a\.and\(b\.not\(\)\)/);
  expect(() => index.deleteWhere('*', { limit: 1 })).toThrow(TypeError);
  expect(() => index.relabel('*', { add: ['old'] }, { limit: 1 })).toThrow(TypeError);
  await expect(index.promises.deleteWhere('*', TENANT)).rejects.toThrow(TypeError);
  expect(index.count('-~old')).toBe(4);
});

test('a key that is given as an id is refused, with the remedy', () => {
  expect(() => tickets().get('T-1')).toThrow(/\{ key \}/);
});

test('Query.id takes a whole key, and not the keys that begin with it', () => {
  const index = indexOf([['a'], ['a', 1], ['a', ''], ['b']].map((key) => ({ key, fields: {} })));
  expect(index.search(Query.id({ key: 'a' }, 4, { key: 'unused' }))).toEqual([4, 1]);
});

test('a cursor outlasts a reindex, unless its sort field has changed kind', () => {
  const index = tickets();
  const options = { orderBy: [['n', 'asc']], limit: 2 };
  const next = { ...options, cursor: index.page('*', options).next };
  index.reindex();
  expect(index.page('*', next).hits.map(({ id }) => id)).toEqual([3, 4]);
  index.reindex({ map: ({ n }) => ({ n: `n${n}` }) });
  expect(() => index.page('*', next)).toThrow(coded('PARSE'));
});

test("explain keeps a parsed query's repairs", () => {
  const index = tickets();
  const text = 'n:big ~secret "open';
  const query = Query.parse(text, { labels: [] }).and(TENANT);
  expect(index.explain(query).warnings.map(({ offset }) => offset)).toEqual([2, 6, 14]);
});
