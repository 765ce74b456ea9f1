// Values of every shape, documents by key, and `update`. The model covers their ordinary use.

import { Query } from 'rockchuck';
import { describe, expect, test } from 'vitest';
import { coded, indexOf, note, open, outputOf, startScript } from './support/fixtures.js';

const ticket = (key, fields, labels) => ({ key, fields, labels });

/** Gives what the call throws or rejects with. */
function errorOf(call) {
  return (async () => call())().then(
    () => expect.unreachable('It was accepted'),
    (error) => error,
  );
}

describe('nested values', () => {
  test('are one field, whether given by shape or by a dotted name', () => {
    const shapes = [{ user: { name: 'Ann' } }, { 'user.name': 'Ann' }, { user: [{ name: 'Ann' }] }];
    const index = indexOf(shapes.map((fields) => ({ fields })));
    expect(
      index.page('user.name:ann', { order: 'oldest' }).hits.map((hit) => hit.fields),
    ).toStrictEqual(shapes);
    expect(() => index.add({ fields: { user: { name: 1 } } })).toThrow(
      coded('MISMATCH', /user\.name/),
    );
  });

  test('may lie under the name of another field', () => {
    const index = indexOf([
      { fields: { price: 5 } },
      { fields: { price: { text: 'on request' } } },
    ]);
    expect(index.stats().fields).toEqual({ price: 'number', 'price.text': 'text' });
    expect([index.search('price:5'), index.search('price.text:request')]).toEqual([[1], [2]]);
  });

  test('make the name of their object match *', () => {
    const shapes = [{ user: { age: 1 } }, { user: {} }, { username: 'a' }, { user: [{ id: 'x' }] }];
    const index = indexOf(shapes.map((fields) => ({ fields })));
    expect(index.search('user:*')).toEqual([4, 1]);
  });

  test('of two kinds in one list are refused, and define nothing', () => {
    const index = indexOf();
    expect(() => index.add({ fields: { mixed: [1, true] } })).toThrow(coded('MISMATCH', /mixed/));
    expect(index.stats().fields).toEqual({});
  });

  test('that are empty come back, and leave the kind open', () => {
    const fields = { list: [], object: {}, nulls: [null], inner: { value: null } };
    const index = indexOf([{ fields }]);
    expect(index.get(1).fields).toStrictEqual(fields);
    index.add({ fields: { list: [1] } });
    expect(index.stats().fields).toEqual({ list: 'number' });
  });

  describe.each([
    ['objects', (inner) => ({ a: inner })],
    ['lists', (inner) => [inner]],
  ])('in %s', (_, wrap) => {
    const nested = (depth) => (depth === 0 ? 7 : wrap(nested(depth - 1)));

    test('may be 64 levels deep, and no more', async () => {
      const index = indexOf([{ fields: { deep: nested(64) } }]);
      expect(() => index.add({ fields: { deep: nested(65) } })).toThrow(coded('LIMIT', /64/));
      expect(() => index.update(1, { fields: { deep: nested(65) } })).toThrow(coded('LIMIT'));
      await index.compact();
      index.reindex();
      expect(index.page('*').hits.map(({ fields }) => fields)).toEqual([{ deep: nested(64) }]);
    });
  });

  test('that contain themselves are refused, but one may be used twice', () => {
    const index = indexOf();
    const [object, list, twice] = [{}, [], { n: 1 }];
    Object.assign(object, { left: object, right: object });
    list.push(list, list);
    for (const value of [object, list]) {
      expect(() => index.add({ fields: { value } })).toThrow(coded('LIMIT', /value/));
    }
    expect(index.add({ fields: { value: [twice, twice] } })).toBe(1);
  });
});

describe('keywords named by a later open', () => {
  test('are kept, and followed by handles that were open before', async () => {
    const early = indexOf(['a'], { keywords: ['thread'] });
    open(early.path, { keywords: ['user.role'] }).close();
    early.add({ fields: { thread: 'T 1', user: { role: 'Site Admin' } } });
    expect(early.search('user.role:"Site Admin"')).toEqual([2]);
    expect(early.search('user.role:admin')).toEqual([]);
    early.close();
    const source = 'console.log(JSON.stringify(Index.open(dir).stats().fields));';
    const [fields] = await outputOf(startScript(early.path, source));
    expect(JSON.parse(fields)).toEqual({ body: 'text', thread: 'keyword', 'user.role': 'keyword' });
  });

  test('are all refused if one is in use as text', () => {
    const index = indexOf(['a']);
    expect(() => open(index.path, { keywords: ['fresh', 'body'] })).toThrow(
      coded('MISMATCH', /body/),
    );
    expect(index.stats().fields).toEqual({ body: 'text' });
  });
});

describe.each([
  ['addAll', (index, entries) => index.addAll(entries)],
  ['tx.addAll', (index, entries) => index.transaction((tx) => tx.addAll(entries))],
  ['promises.addAll', (index, entries) => index.promises.addAll(entries)],
  ['batch.addAll', (index, entries) => index.promises.batch((batch) => batch.addAll(entries))],
])('an entry that %s refuses', (_, addAll) => {
  describe.each([0, 3, 23_456])('at position %i', (position) => {
    test.each([
      ['another kind', { size: 'large' }, { code: 'MISMATCH' }],
      ['a wrong type', { size: 1n }, { name: 'TypeError' }],
      ['a value out of range', { size: Number.NaN }, { name: 'RangeError' }],
      ['too long a name', { ['é'.repeat(600)]: 1 }, { code: 'LIMIT' }],
    ])('for %s is named by its position and key', async (_, fields, kind) => {
      const index = indexOf([{ fields: { size: 1 } }]);
      const fine = Array(position).fill(note('some words to fill several parts'));
      const entries = [...fine, ticket(['acme', 'T-77'], fields), note('after')];
      const error = await errorOf(() => addAll(index, entries));
      expect(error).toMatchObject({ ...kind, entry: position });
      expect(error.message).toMatch(new RegExp(`\\b${position}\\b.*acme.*T-77`));
      expect(index.size).toBe(1);
    });
  });

  test('is named by its position alone if it has no key', async () => {
    const error = await errorOf(() => addAll(indexOf(), [note('a'), note('b'), note(true)]));
    expect(error).toMatchObject({ code: 'MISMATCH', entry: 2 });
    expect(error.message).toMatch(/\b2\b.*body/);
    expect(error.message).not.toMatch(/key|undefined/);
  });
});

test("an error of addAll's iterable is passed on as it is", () => {
  const failure = new Error('The feed broke');
  function* entries() {
    yield note('a');
    throw failure;
  }
  expect(() => indexOf().addAll(entries())).toThrow(failure);
  expect([failure.message, failure.entry]).toEqual(['The feed broke', undefined]);
});

describe('a key in place of an id', () => {
  test('acts as an unknown id when it is unused', async () => {
    const index = indexOf([note('a', { key: ['k', 1] })]);
    const ref = { key: 'k' };
    expect([index.get(ref), index.labelsOf(ref), index.delete(ref)]).toEqual([
      undefined,
      [],
      false,
    ]);
    for (const writer of [index, index.promises]) {
      expect(await errorOf(() => writer.addLabel(ref, 'x'))).toEqual(coded('NOT_FOUND'));
      expect(await errorOf(() => writer.removeLabel(ref, 'x'))).toEqual(coded('NOT_FOUND'));
      expect(await errorOf(() => writer.update(ref, {}))).toEqual(coded('NOT_FOUND'));
    }
  });

  test('finds what an earlier promise, still in flight, has added', async () => {
    const { promises } = indexOf();
    const ref = { key: 'k' };
    const results = await Promise.all([
      promises.add(note('a', ref)),
      promises.update(ref, { fields: { body: 'b' } }),
      promises.delete(ref),
    ]);
    expect(results).toEqual([1, 2, true]);
  });
});

describe('update', () => {
  const fields = { title: 'Printer', user: { name: 'Ann', age: 30 }, due: [new Date(5)] };
  const helpDesk = (options) => indexOf([ticket('t', fields, ['open'])], options);

  test('replaces whole top-level fields, in place, and appends new ones, in one commit', () => {
    const index = helpDesk();
    const { version } = index;
    const changes = { urgent: true, user: { name: 'Bob' }, title: undefined, due: null };
    const id = index.update({ key: 't' }, { fields: changes, addLabels: ['mine'] });
    expect([id, index.version, index.get(1)]).toEqual([2, version + 1, undefined]);
    expect(Object.entries(index.get(2).fields)).toEqual([
      ['title', 'Printer'],
      ['user', { name: 'Bob' }],
      ['urgent', true],
    ]);
    expect(index.search('printer user.name:bob -user.age:* ~open ~mine')).toEqual([2]);
  });

  test.each([
    [{}],
    [{ fields: {} }],
    [{ fields }],
    [{ fields: { absent: null } }],
    [{ addLabels: ['open'], removeLabels: ['absent'] }],
  ])('makes no commit for %j', async (changes) => {
    const index = helpDesk();
    for (const _ of ['live', 'sealed']) {
      const { version } = index;
      expect([index.update(1, changes), await index.promises.update(1, changes)]).toEqual([1, 1]);
      expect(index.version).toBe(version);
      await index.compact();
    }
  });

  test('changes only labels with store: false', () => {
    const index = helpDesk({ store: false });
    expect(() => index.update(1, { fields: { size: 1 } })).toThrow(coded('MISMATCH', /store/));
    expect(index.update(1, { addLabels: ['mine'], removeLabels: ['open'] })).toBe(1);
    expect(index.search('printer ~mine -~open')).toEqual([1]);
  });

  test('loses no change when processes update different fields of one document', async () => {
    const index = indexOf([ticket('t', {})]);
    const names = ['a', 'b', 'c'];
    const source = (name) => `
      const index = Index.open(dir, { durability: 'relaxed' });
      for (let n = 1; n <= 200; n++) {
        await (n % 2 ? index : index.promises).update({ key: 't' }, { fields: { ${name}: n } });
        if (index.get({ key: 't' }).fields.${name} !== n) throw new Error('Lost ' + n);
      }`;
    await Promise.all(names.map((name) => outputOf(startScript(index.path, source(name)))));
    expect(index.page('*').hits).toEqual([
      { id: 601, key: ['t'], fields: { a: 200, b: 200, c: 200 }, labels: [] },
    ]);
  });
});

describe('promises.batch', () => {
  test('makes one commit, and gives the result of each write', async () => {
    const index = indexOf(['old']);
    const { version } = index;
    const results = await index.promises.batch((batch) => {
      batch.relabel('old', { add: ['stale'] });
      batch.add(note('a', { key: 'k' }));
      batch.addAll([note('b'), note('c')]);
      batch.update({ key: 'k' }, { fields: { size: 1 } });
      batch.addLabel({ key: 'k' }, 'x');
      batch.removeLabel(1, 'stale');
      batch.delete(3);
      batch.deleteWhere('old');
      batch.setMeta('offset', '9');
    });
    expect(results).toEqual([1, 2, [3, 4], 5, undefined, undefined, true, 1, undefined]);
    expect([index.version, index.search('*')]).toEqual([version + 1, [5, 4]]);
  });

  test('fails whole, and alone among the writes in flight', async () => {
    const index = indexOf();
    const outcomes = await Promise.allSettled([
      index.promises.add(note('before')),
      index.promises.batch((batch) => {
        batch.add({ fields: { fresh: 1 } });
        batch.addLabel(99, 'x');
      }),
      index.promises.add({ fields: { fresh: 'after' } }),
    ]);
    expect(outcomes.map(({ value, reason }) => value ?? reason.code)).toEqual([1, 'NOT_FOUND', 2]);
  });

  test('commits nothing if it is empty, or its function throws or is async', async () => {
    const index = indexOf();
    const { version, promises } = index;
    expect(await promises.batch(() => {})).toEqual([]);
    const failure = new Error('Given up');
    const giveUp = (batch) => {
      batch.add(note('a'));
      throw failure;
    };
    await expect(promises.batch(giveUp)).rejects.toBe(failure);
    await expect(promises.batch(async (batch) => batch.add(note('a')))).rejects.toThrow(TypeError);
    expect(index.version).toBe(version);
  });

  test('cannot be added to after its function has returned', async () => {
    let kept;
    await indexOf().promises.batch((batch) => {
      kept = batch;
    });
    expect(() => kept.add(note('late'))).toThrow(TypeError);
  });
});

test('a read-only handle refuses the new writes', async () => {
  const reader = open(indexOf(['a']).path, { readOnly: true });
  for (const write of [
    () => reader.update(1, { addLabels: ['x'] }),
    () => reader.promises.update(1, { addLabels: ['x'] }),
    () => reader.promises.batch((batch) => batch.delete(1)),
    () => reader.reindex(),
  ]) {
    expect(await errorOf(write)).toEqual(coded('READ_ONLY'));
  }
});

test.each([
  [(i) => i.get({}), TypeError],
  [(i) => i.get('k'), TypeError],
  [(i) => i.get({ key: [] }), RangeError],
  [(i) => i.delete({ key: null }), TypeError],
  [(i) => i.get(1, { select: 'body' }), TypeError],
  [(i) => i.get(1, { selcet: ['body'] }), TypeError],
  [(i) => i.update(1), TypeError],
  [(i) => i.update(1, { body: 'b' }), TypeError],
  [(i) => i.update(1, { fields: ['b'] }), TypeError],
  [(i) => i.update(1, { addLabels: 'x' }), TypeError],
  [(i) => i.update(1, { addLabels: ['x'], removeLabels: ['x'] }), RangeError],
  [(i) => i.promises.batch([]), TypeError],
  [(i) => i.reindex({ map: 'upper' }), TypeError],
  [(i) => i.reindex({ keywords: 'body' }), TypeError],
  [(i) => i.reindex({ store: false }), TypeError],
  [(i) => i.labelCounts('*', { prefix: 1 }), TypeError],
  [(i) => i.explain(1), TypeError],
  [() => Query.id('1'), TypeError],
  [() => Query.id(1.5), RangeError],
  [() => Query.parse('a', { typing: 'yes' }), TypeError],
  [() => Query.parse('a', { labels: 'inbox' }), TypeError],
])('%s is misuse', async (call, kind) => {
  const index = indexOf(['a']);
  const { version } = index;
  const error = await errorOf(() => call(index));
  expect(error).toBeInstanceOf(kind);
  expect(error.message).not.toMatch(/is not a function|is not iterable|Cannot (read|destructure)/);
  expect(index.version).toBe(version);
});
