import { runInNewContext } from 'node:vm';
import { Query } from 'rockchuck';
import { describe, expect, test } from 'vitest';
import { coded, indexOf, note, open, outputOf, startScript } from './support/fixtures.js';

describe('a document', () => {
  test('comes back as it was given, live and sealed', async () => {
    const fields = {
      text: `é😀\0\ud800 ${'long '.repeat(5000)}`,
      empty: '',
      list: ['a', '', 'b'],
      one: ['a'],
      none: [],
      number: -1.25e-300,
      date: new Date(-1),
      tag: ['x', 'x'],
    };
    const given = { ...fields, absent: null, missing: undefined };
    const index = indexOf([{ key: 'k', fields: given, labels: ['b', 'a', 'b'] }], {
      keywords: ['tag'],
    });
    const expected = { id: 1, key: ['k'], fields, labels: ['a', 'b'] };
    expect(index.get(1)).toStrictEqual(expected);
    await index.compact();
    expect(index.get(1)).toStrictEqual(expected);
  });

  test('keeps all but its text with store: false', () => {
    const fields = { size: 1, tag: 'x' };
    const index = indexOf([{ fields: { body: 'text', ...fields } }], {
      store: false,
      keywords: ['tag'],
    });
    expect(index.page('text').hits).toStrictEqual([{ id: 1, fields, labels: [] }]);
  });

  test('may name its fields __proto__ and constructor', () => {
    const json = '{"__proto__":["a"],"constructor":"b"}';
    const index = indexOf([{ fields: JSON.parse(json) }]);
    expect(Object.entries(index.get(1).fields)).toEqual(Object.entries(JSON.parse(json)));
    expect(Object.keys(index.stats().fields).sort()).toEqual(['__proto__', 'constructor']);
    expect(index.search('__proto__:a constructor:b')).toEqual([1]);
  });

  test('may come from another realm, and leaves what it inherits', () => {
    const index = indexOf([runInNewContext('({ fields: { date: new Date(5) } })')]);
    index.add({ fields: Object.create({ inherited: 'a' }) });
    expect(index.page('*').hits.map(({ fields }) => fields)).toEqual([{}, { date: new Date(5) }]);
  });

  test('may be added again as it was read', () => {
    const index = indexOf([note('a', { key: 'k', labels: ['x'] })]);
    const id = index.add(index.page('a', { snippet: 'body' }).hits[0]);
    expect(index.page('*').hits).toEqual([
      { id, key: ['k'], fields: { body: 'a' }, labels: ['x'] },
    ]);
  });

  test('may have getters that use the library', () => {
    const index = indexOf(['first']);
    const fields = {
      before: 'kept',
      get body() {
        return `${index.get(index.add(note('inner '.repeat(1000)))).id} ${index.count('first')}`;
      },
    };
    expect(index.get(index.add({ fields })).fields).toEqual({ before: 'kept', body: '2 1' });
  });

  test('is refused whole if a field has another kind', () => {
    const index = indexOf([{ fields: { size: 1 } }]);
    const entries = [{ fields: { fresh: 'a' } }, { fields: { size: 'large' } }];
    expect(() => index.addAll(entries)).toThrow(coded('MISMATCH', /size/));
    expect(index.stats().fields).toEqual({ size: 'number' });
    expect(index.add({ fields: { fresh: 2 } })).toBe(2);
  });

  test('has an id that is never given again', async () => {
    const index = indexOf(['a', 'b']);
    index.deleteWhere('*');
    await index.compact();
    index.close();
    expect(open(index.path).add(note('c'))).toBe(3);
  });
});

describe('a large addAll', () => {
  function* notes(count, last) {
    for (let i = 1; i < count; i++) yield note(`number ${i} ${'filler '.repeat(20)}`);
    yield last;
  }

  test('takes any iterable', () => {
    const index = indexOf();
    const ids = index.addAll(notes(20_000, note('last')));
    expect(ids).toEqual(Array.from({ length: 20_000 }, (_, i) => i + 1));
    expect(index.search('*', { order: 'oldest' })).toEqual(ids);
    expect(index.search('"number 12345"')).toEqual([12_345]);
  });

  test.each([
    ['a bad argument', note(1n), TypeError],
    ['a value of another kind', note(1), coded('MISMATCH')],
  ])('leaves nothing if it ends in %s', (_, last, error) => {
    const index = indexOf();
    expect(() => index.addAll(notes(40_000, last))).toThrow(error);
    expect(index.size).toBe(0);
    expect(index.add(note('a'))).toBe(1);
  });
});

describe('keys', () => {
  const keyed = (keys) => indexOf(keys.map((key) => note('a', { key })));
  const keysOf = (items) => Array.from(items, ({ key }) => key);

  test('replace, keeping the old labels unless given new ones', () => {
    const index = indexOf([note('old', { key: 'k', labels: ['x'] })]);
    expect(index.add(note('ignored', { key: 'k' }), { ifAbsent: true })).toBe(1);
    expect(index.labelsOf(index.add(note('new', { key: ['k'] })))).toEqual(['x']);
    expect(index.labelsOf(index.add(note('new', { key: 'k', labels: [] })))).toEqual([]);
    expect(index.search('*')).toEqual([index.idOf('k')]);
  });

  test('sort part by part', () => {
    const sorted = [[-1], [0], [0, 'a'], [2], [10], [''], ['10'], ['2'], ['\uffff'], ['😀']];
    const index = keyed(sorted.toReversed());
    expect(keysOf(index.scan())).toEqual(sorted);
    expect(index.idOf(-0)).toBe(index.idOf(0));
  });

  test('are scanned and queried by bounds of several parts', () => {
    const index = keyed([
      ['s', 1, 5],
      ['s', 2, 0],
      ['s', 2, 7],
      ['s', 'x'],
      ['t', 1, 6],
    ]);
    const bounds = { from: [1, 6], to: Infinity };
    expect(keysOf(index.scan({ prefix: 's', ...bounds, reverse: true }))).toEqual([
      ['s', 2, 7],
      ['s', 2, 0],
    ]);
    expect(index.search(Query.key('s', bounds))).toEqual([3, 2]);
  });

  test('are scanned as they are now, when the caller writes between steps', () => {
    const index = keyed([1, 2, 3]);
    const seen = [];
    for (const { key, id } of index.scan()) {
      seen.push([key.pop(), id]);
      if (id === 1) index.delete(2);
      if (id === 1) index.add(note('b', { key: 3 }));
    }
    expect(seen).toEqual([
      [1, 1],
      [3, 4],
    ]);
  });
});

describe('iterate', () => {
  test('skips what the caller has deleted', () => {
    const index = indexOf(Array(200).fill('a'));
    const seen = [];
    for (const id of index.iterate('a')) {
      seen.push(id);
      index.delete(id - 1);
    }
    expect(seen).toEqual(Array.from({ length: 100 }, (_, i) => 200 - 2 * i));
  });

  test('ends although the caller adds matches', () => {
    const index = indexOf(Array(100).fill('a'));
    for (const _ of index.iterate('a', { order: 'oldest' })) index.add(note('a'));
    expect(index.size).toBe(200);
  });
});

describe('a cursor', () => {
  const numbered = () => indexOf([5, 3, 4, 1, 2].map((rank) => ({ fields: { body: 'a', rank } })));
  const ranks = ({ hits }) => hits.map(({ fields }) => fields.rank);

  test('is good in another handle, after writes and compaction', async () => {
    const index = numbered();
    const first = index.page('a', { limit: 2, orderBy: 'rank' });
    index.deleteWhere('rank:4');
    index.add({ fields: { body: 'a', rank: 9 } });
    await index.compact();
    const rest = open(index.path).page('a', { orderBy: 'rank', cursor: first.next });
    expect([ranks(first), ranks(rest), rest.next]).toEqual([[5, 4], [3, 2, 1], undefined]);
  });

  test('is refused if forged, or from another index or order', () => {
    const index = numbered();
    const { next } = index.page('a', { limit: 1 });
    const altered = (next[0] === 'A' ? 'B' : 'A') + next.slice(1);
    for (const cursor of ['', 'forged', altered, numbered().page('a', { limit: 1 }).next]) {
      expect(() => index.page('a', { cursor })).toThrow(coded('PARSE', /cursor/));
    }
    expect(() => index.page('a', { cursor: next, orderBy: 'rank' })).toThrow(coded('PARSE'));
  });
});

test('a string from a page keeps none of the rest of its reply alive', async () => {
  const index = indexOf([
    { fields: { subject: 'A subject of some length', body: 'é '.repeat(60_000) } },
  ]);
  const source = `
    const index = Index.open(dir);
    const subjects = Array.from({ length: 400 }, (_, i) => (i % 2 ? index.get(1) : index.page('*').hits[0]).fields.subject);
    gc();
    const { heapUsed, external } = process.memoryUsage();
    console.log(heapUsed + external, subjects.length);`;
  const [line] = await outputOf(startScript(index.path, source, ['--expose-gc']));
  expect(Number.parseInt(line, 10)).toBeLessThan(15e6);
});
