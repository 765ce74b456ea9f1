import { Query } from 'rockchuck';
import { describe, expect, test } from 'vitest';
import { coded, indexOf, open } from './support/fixtures.js';

const oldestFirst = (index, query) => index.search(query, { order: 'oldest' });

function mailbox(options) {
  const entries = [
    { fields: { from: 'alice@x.example', body: 'red car', tag: 'A b' }, labels: ['unread'] },
    { fields: { from: 'bob@x.example', body: 'blue auto from alice', tag: '++' } },
    { fields: { body: 'is unread at 14:45', tag: ['red', 'Ab'] } },
  ];
  return indexOf(entries, { keywords: ['tag'], ...options });
}

describe('fields', () => {
  test.each([
    ['from:alice', [1]],
    ['from:(alice OR bob) -red', [2]],
    ['from:*', [1, 2]],
    ['-from:*', [3]],
    ['from:(body:red)', [1]],
    ['is:unread', [3]],
    ['is:"unread at"', [3]],
    ['is:(car OR unread)', [3]],
    ['-is:(car OR unread)', [1, 2]],
    ['body:14:45', [3]],
    ['red', [1]],
    ['tag:red', [3]],
    ['tag:Red', []],
    ['tag:"A b"', [1]],
    ['tag:A*', [1, 3]],
    ['tag:++', [2]],
    ['red body:++', [1]],
    ['body:++', []],
    ['-body:++', []],
  ])('%s', (text, ids) => {
    expect(oldestFirst(mailbox(), text)).toEqual(ids);
  });

  test('defaultFields narrow bare words, on the index or on the query', () => {
    const index = mailbox({ defaultFields: ['from'] });
    expect(index.search('alice')).toEqual([1]);
    expect(index.search('body:alice')).toEqual([2]);
    expect(index.search(Query.parse('alice'))).toEqual([1]);
    expect(index.search(Query.parse('alice', { defaultFields: ['body'] }))).toEqual([2]);
  });

  test('defaultFields may name keywords and numbers, which match by whole value', () => {
    const entries = [{ body: 'call 4711' }, { ticket: 4711 }, { tag: '4711' }, { tag: 'x 4711' }];
    const dated = { fields: { date: new Date('4711-01-01') } };
    const index = indexOf([...entries.map((fields) => ({ fields })), dated], { keywords: ['tag'] });
    const found = (text, defaultFields) => oldestFirst(index, Query.parse(text, { defaultFields }));
    expect(found('4711', ['ticket'])).toEqual([2]);
    expect(found('4711', ['body', 'tag'])).toEqual([1, 3]);
    expect(found('4711', '*')).toEqual([1, 2, 3]);
    expect(found('47* -call', ['*'])).toEqual([3]);
    expect(found('"x 4711" OR >5', '*')).toEqual([4]);
    expect(oldestFirst(open(index.path, { defaultFields: '*' }), '4711')).toEqual([1, 2, 3]);
  });

  test.each(['std::mutex', 'http://x.org', '"std"::mutex'])(
    '%s matches whatever fields there are',
    (text) => {
      const index = indexOf([
        'use std::mutex, says http://x.org',
        { fields: { std: 1, http: 'x.org' } },
      ]);
      expect(index.search(text)).toEqual([1]);
      expect(index.search(Query.term('http', '//x.org').toString())).toEqual([2]);
      expect(index.deleteWhere(text)).toBe(1);
    },
  );

  test('a name outside the fields option is text', () => {
    const index = mailbox({ fields: ['body'] });
    for (const text of ['from:alice', 'from:"alice"', 'from:(alice)', '"from":alice']) {
      expect(index.search(text)).toEqual([2]);
    }
    expect(index.search(Query.term('from', 'alice'))).toEqual([1]);
  });

  test('a built query on an unknown field, or with no tokens, matches nothing', () => {
    const index = mailbox();
    for (const query of [
      Query.term('is', 'unread'),
      Query.range('size', { from: 1 }),
      Query.term('body', '++').and('red'),
    ]) {
      expect(index.search(query)).toEqual([]);
    }
  });

  test.each(['', '%%%', 'body:%%%'])('%j matches nothing, whatever it is joined to', (text) => {
    const index = mailbox();
    expect(index.search(Query.parse(text).and(Query.all()))).toEqual([]);
    expect(index.search(Query.parse(text).or('red'))).toEqual([1]);
    expect(index.count(Query.parse(text).not())).toBe(3);
  });
});

describe('numbers', () => {
  const sizes = [-5, -0, 0.5, 10, 20, 2024, 1e21];
  const found = (query) => {
    const index = indexOf(sizes.map((size) => ({ fields: { size } })));
    return oldestFirst(index, query).map((id) => sizes[id - 1] + 0);
  };

  test.each([
    ['size:10', [10]],
    ['size:"10"', [10]],
    ['size:-5', [-5]],
    ['size:0', [0]],
    ['size:>10', [20, 2024, 1e21]],
    ['size:>=2024', [2024, 1e21]],
    ['size:<0', [-5]],
    ['size:<=.5', [-5, 0, 0.5]],
    ['size:10..20', [10, 20]],
    ['size:-5..0.5', [-5, 0, 0.5]],
    ['size:..-5', [-5]],
    ['size:1e21..', [1e21]],
    ['size:(10 OR >2024)', [10, 1e21]],
    ['size:20..10', []],
    ['size:abc', []],
    ['size:0x0a', []],
    ['size:1*', []],
  ])('%s', (text, expected) => {
    expect(found(text)).toEqual(expected);
  });

  test('a built range on a field of another kind is refused, not taken to match nothing', () => {
    const index = indexOf([]);
    index.add({ fields: { when: new Date(5), size: 5, body: '5' } });
    for (const [field, from] of [
      ['when', 0],
      ['size', new Date(0)],
      ['body', 0],
    ]) {
      const outside = Query.range(field, { from }).not();
      expect(() => index.deleteWhere(outside)).toThrow(coded('MISMATCH', new RegExp(field)));
    }
    expect(index.size).toBe(1);
  });

  test('a built range excludes its upper end, and a built term is never a range', () => {
    expect(found(Query.range('size', { from: 10, to: 20 }))).toEqual([10]);
    expect(found(Query.term('size', '10'))).toEqual([10]);
    expect(found(Query.term('size', '>0'))).toEqual([]);
    expect(found(Query.term('size', '>0').toString())).toEqual([]);
  });
});

describe('dates', () => {
  const times = [
    '0099-06-01T00:00:00.000Z',
    '2024-02-29T23:59:59.999Z',
    '2024-03-01T00:00:00.000Z',
    '2024-03-10T04:59:59.999Z',
    '2024-03-10T05:00:00.000Z',
    '2024-03-11T03:59:59.999Z',
    '2024-03-11T04:00:00.000Z',
    '2025-01-01T00:00:00.000Z',
  ];
  const dated = (options) =>
    indexOf(
      times.map((time) => ({ fields: { date: new Date(time) } })),
      options,
    );

  test.each([
    ['date:0099', [1]],
    ['date:2024-02', [2]],
    ['date:2024-03-10', [4, 5]],
    ['date:<2024-03', [1, 2]],
    ['date:<=2024-03-01', [1, 2, 3]],
    ['date:>2024', [8]],
    ['date:2024-03-11..', [6, 7, 8]],
    ['date:2024-02..2024-03-01', [2, 3]],
    ['date:2024-03-10T04', [4]],
    ['date:2024-03-10T04:59:59', [4]],
    ['date:2024-03-10T04:59:59.998', []],
    ['date:2024-03-10T06:30+01:30', [5]],
    ['date:(>=2024-03-10T05:00 <2024-03-11T04:00Z)', [5, 6]],
    ['date:2024-03-10[America/New_York]', [5, 6]],
    ['date:2024-02-30', []],
    ['date:2024-13', []],
  ])('%s', (text, ids) => {
    expect(oldestFirst(dated(), text)).toEqual(ids);
  });

  test('are typed in the time zone, where a day may have 23 hours', () => {
    const options = { timeZone: 'America/New_York' };
    expect(oldestFirst(dated(options), 'date:2024-03-10')).toEqual([5, 6]);
    expect(oldestFirst(dated(options), 'date:2024-03-10T00:00')).toEqual([5]);
    expect(oldestFirst(dated(options), 'date:2024-03-01T00:00Z')).toEqual([3]);
    expect(oldestFirst(dated(), Query.parse('date:2024-02', options))).toEqual([2, 3]);
    expect(oldestFirst(dated(), Query.parse('date:2024-02', options).toString())).toEqual([2, 3]);
  });
});

describe('mapTerms', () => {
  const extended = (text) =>
    Query.parse(text).mapTerms(({ field, text: word }) => {
      if (field === 'is') return Query.label(word);
      if (field === 'from' && word === 'me') return 'alice@x.example';
      if (word === 'car') return Query.parse('car OR auto');
      return word === 'bleu' ? 'blu' : undefined;
    });

  test.each([
    ['is:unread', [1]],
    ['-is:(unread OR starred)', [2, 3]],
    ['from:me', [1]],
    ['from:(me OR bob) blue', [2]],
    ['car', [1, 2]],
    ['bleu*', [2]],
    ['14:45', [3]],
  ])('%s', (text, ids) => {
    expect(oldestFirst(mailbox(), extended(text))).toEqual(ids);
  });

  test('sees each word once, and leaves the query as it was', () => {
    const query = Query.parse('a f:"b c" ~d -g:(e)');
    const seen = [];
    query.mapTerms((term) => void seen.push(term));
    expect(seen).toEqual([
      { field: undefined, text: 'a' },
      { field: 'f', text: 'b c' },
      { field: 'g', text: 'e' },
    ]);
    expect(`${query.mapTerms(() => 'x OR y')}`).toBe('"x OR y" f:"x OR y" ~d -g:("x OR y")');
    expect(`${query}`).toBe('a f:"b c" ~d -g:(e)');
  });
});

describe('deleteWhere and relabel', () => {
  test.each([
    '',
    '  ',
    'red OR',
    '"red',
    'red body:%%',
    'form:alice',
    '-form:(alice)',
    Query.parse('-form:alice'),
    Query.term('form', 'alice').not(),
  ])('refuse %s', (query) => {
    const index = mailbox();
    const { version } = index;
    expect(() => index.deleteWhere(query)).toThrow(coded('PARSE'));
    expect(() => index.relabel(query, { add: ['x'] })).toThrow(coded('PARSE'));
    expect(index.version).toBe(version);
  });

  const sized = (options) =>
    indexOf([{ fields: { body: 'a', size: 1, date: new Date(0) } }], options);
  const UNREADABLE = [
    '-date:>=2002/09/01',
    '-size:>1O',
    '-size:1*',
    '-size:9..2',
    '-date:(2024 OR x)',
    'a size:%%',
  ];

  test.each([
    ...UNREADABLE,
    ...UNREADABLE.map((text) => Query.parse(text)),
    Query.term('size', 'large').not(),
    Query.prefix('date', '2024').not(),
    Query.term('body', '++').not(),
    Query.parse('%%').not(),
    Query.parse('-a').mapTerms(() => '%%'),
    Query.parse('-large', { defaultFields: ['size'] }),
  ])('refuse the unreadable part of %s, which a read forgives', async (query) => {
    const index = sized();
    expect(index.count(query)).toBe(1);
    expect(() => index.deleteWhere(query)).toThrow(coded('PARSE'));
    expect(() => index.relabel(query, { add: ['x'] })).toThrow(coded('PARSE'));
    expect(() => index.transaction((tx) => tx.deleteWhere(query))).toThrow(coded('PARSE'));
    await expect(index.promises.deleteWhere(query)).rejects.toEqual(coded('PARSE'));
    expect(index.version).toBe(1);
  });

  test.each(UNREADABLE)('a strict read refuses %s too, and says where', (text) => {
    const query = Query.parse(text, { strict: true });
    expect(() => sized().count(query)).toThrow(
      coded('PARSE', /at offset \d+ .* field "(size|date)"/),
    );
  });

  test('refuse a bare word when none of the default fields exists', () => {
    expect(() => sized({ defaultFields: ['bdoy'] }).deleteWhere('-a')).toThrow(
      coded('PARSE', /defaultFields/),
    );
  });

  test('refuse a name outside the fields option, unless it is quoted', () => {
    const index = mailbox({ fields: ['body'] });
    expect(() => index.deleteWhere('-from:alice')).toThrow(coded('PARSE', /"fields" option/));
    expect(index.deleteWhere('"from:alice"')).toBe(1);
  });

  test('take punctuation as a keyword, and any field on an empty index', () => {
    expect(mailbox().deleteWhere('tag:++')).toBe(1);
    expect(indexOf().deleteWhere('form:alice')).toBe(0);
  });
});

describe('a cursor', () => {
  const three = () => indexOf(Array(3).fill({ fields: { body: 'foo' }, labels: ['foo'] }));

  test('outlasts the coming of a field that its query names', () => {
    const index = three();
    const { next } = index.page('foo -status:closed', { limit: 1 });
    index.add({ fields: { status: 'closed' } });
    expect(index.page('foo -status:closed', { cursor: next }).hits).toHaveLength(2);
  });

  test('is good for its own query alone', () => {
    const index = three();
    const texts = [
      'foo',
      '~foo',
      'foo*',
      'body:foo',
      'foo -x',
      'foo -x:*',
      'foo OR x',
      'foo -(x y)',
      'foo -x -y',
    ];
    for (const text of texts) {
      const cursor = index.page(text, { limit: 1 }).next;
      expect(index.page(Query.parse(text), { cursor }).hits).toHaveLength(2);
      for (const other of texts.filter((each) => each !== text)) {
        expect(() => index.page(other, { cursor })).toThrow(coded('PARSE'));
      }
    }
  });
});
