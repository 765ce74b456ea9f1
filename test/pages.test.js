// What the model does not reach of sorted and numbered pages: folding, long values, refusals.

import { describe, expect, test } from 'vitest';
import { coded, indexOf, open } from './support/fixtures.js';

const named = (names, options) =>
  indexOf(
    names.map((name) => ({ fields: { name } })),
    options,
  );
const namesOf = ({ hits }) => hits.map(({ fields }) => fields.name);
const BY_NAME = { orderBy: [['name', 'asc']], order: 'oldest' };

describe.each([
  ['text', []],
  ['keyword', ['name']],
])('a %s field', (_, keywords) => {
  async function expectOrder(sorted, given, options) {
    const index = named(given, { keywords, ...options });
    expect(namesOf(index.page('*', BY_NAME))).toEqual(sorted);
    await index.compact();
    const paged = [];
    let cursor;
    do {
      const page = index.page('*', { ...BY_NAME, limit: 1, cursor });
      paged.push(...namesOf(page));
      cursor = page.next;
    } while (cursor);
    expect(paged).toEqual(sorted);
  }

  test('sorts by folded text, with its separators', async () => {
    const sorted = ['', 'a b', 'a-a', 'aa', 'Ábel', 'adam', 'Straße', 'strata', 'Zoë', 'Жук', '東'];
    await expectOrder(sorted, sorted.toReversed());
  });

  test('sorts accents after z when they are not folded', async () => {
    await expectOrder(['adam', 'Zoë', 'Ábel'], ['Ábel', 'Zoë', 'adam'], { foldAccents: false });
  });

  test('sorts by its first 1,024 bytes, and then by age', async () => {
    const [a, b, lateA, lateB] = [1023, 1024].flatMap((n) =>
      ['a', 'b'].map((end) => 'x'.repeat(n) + end),
    );
    await expectOrder([a, b, lateB, lateA], [lateB, lateA, b, a]);
  });
});

test('a cursor keeps its place when its own document and value are gone', async () => {
  const index = named(['d', 'b', 'a', 'c'], { keywords: ['name'] });
  const { next: cursor } = index.page('*', { ...BY_NAME, limit: 2 });
  index.deleteWhere('name:b');
  index.addAll([{ fields: { name: 'aa' } }, { fields: { name: 'bb' } }]);
  await index.compact();
  expect(namesOf(open(index.path).page('*', { ...BY_NAME, cursor }))).toEqual(['bb', 'c', 'd']);
});

test('an offset counts from the cursor', () => {
  const index = named(['e', 'd', 'b', 'a', 'c']);
  const { next: cursor } = index.page('*', { ...BY_NAME, limit: 2 });
  expect(namesOf(index.page('*', { ...BY_NAME, cursor, offset: 1 }))).toEqual(['d', 'e']);
});

test('a cursor is refused under another sort', () => {
  const index = indexOf([1, 2, 3].map((n) => ({ fields: { a: n, b: n } })));
  const [a, b] = [
    ['a', 'asc'],
    ['b', 'asc'],
  ];
  const { next: cursor } = index.page('*', { orderBy: [a, b], limit: 1 });
  for (const orderBy of [[a], [b, a], [a, ['b', 'desc']], undefined]) {
    expect(() => index.page('*', { orderBy, cursor })).toThrow(coded('PARSE', /cursor/));
  }
});

test('each snippet marks its own field, even one that is not selected', () => {
  const index = indexOf([{ fields: { title: 'Red kite', body: 'A kite is red', size: 1 } }]);
  const options = { snippet: ['title', 'body'], select: ['size'] };
  expect(index.page('title:red kite', options).hits).toStrictEqual([
    {
      id: 1,
      fields: { size: 1 },
      labels: [],
      snippets: {
        title: {
          text: 'Red kite',
          ranges: [
            [0, 3],
            [4, 8],
          ],
        },
        body: { text: 'A kite is red', ranges: [[2, 6]] },
      },
    },
  ]);
});

test('a hit with several snippets may be added again', () => {
  const index = indexOf(['a']);
  const [hit] = index.page('a', { snippet: ['body'] }).hits;
  expect(index.get(index.add(hit)).fields).toEqual({ body: 'a' });
});

test.each([
  [{ orderBy: ['size', 'asc'] }, TypeError],
  [{ orderBy: [['size', 'up']] }, RangeError],
  [{ orderBy: [['', 'asc']] }, TypeError],
  [{ offset: -1 }, RangeError],
  [{ offset: 0.5 }, RangeError],
  [{ offset: '1' }, TypeError],
  [{ select: 'size' }, TypeError],
  [{ snippet: [1] }, TypeError],
  [{ snippet: ['body', 'size'] }, coded('MISMATCH', /size/)],
])('%j is refused', (options, error) => {
  const index = indexOf([{ fields: { body: 'a', size: 1 } }]);
  expect(() => index.page('*', options)).toThrow(error);
});
