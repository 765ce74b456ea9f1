import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Query } from 'rockchuck';
import { describe, expect, test } from 'vitest';
import {
  coded,
  indexOf,
  note,
  open,
  outputOf,
  scratchDirectory,
  startScript,
} from './support/fixtures.js';

describe('a transaction', () => {
  test('builds on its own writes, while queries and other handles see none of them', () => {
    const index = indexOf(['old']);
    const other = open(index.path);
    const id = index.transaction((tx) => {
      tx.addLabel(tx.add(note('new', { key: 'k' })), 'x');
      tx.setMeta('offset', '7');
      expect(tx.deleteWhere('old OR new')).toBe(1);
      const seenBy = (reader) => [reader.search('*'), reader.idOf('k'), reader.getMeta('offset')];
      expect(seenBy(index)).toEqual([[1], 2, '7']);
      expect(seenBy(other)).toEqual([[1], undefined, undefined]);
      expect(index.snapshot(() => seenBy(index))).toEqual([[1], undefined, undefined]);
      return tx.add(note('newer', { key: 'k' }));
    });
    expect(other.page('*').hits).toEqual([
      { id, key: ['k'], fields: { body: 'newer' }, labels: ['x'] },
    ]);
    expect(other.getMeta('offset')).toBe('7');
  });

  test.each([
    [3, true],
    [3, false],
    [120_000, true],
    [120_000, false],
  ])('reads back %i of its own documents, with store: %s', (count, store) => {
    const index = indexOf([], { store });
    const keys = Math.ceil(count / 2);
    index.transaction((tx) => {
      for (let i = 0; i < count; i++) {
        const key = (i * 7919) % keys;
        const id = index.idOf(key);
        const uses = id ? index.get(id).fields.uses : 0;
        const added = tx.add({ key, fields: { body: `use ${i}`, uses: uses + 1 } });
        if (i % 1000 === 0)
          expect(tx.get(added).fields).toEqual({
            ...(store && { body: `use ${i}` }),
            uses: uses + 1,
          });
      }
    });
    expect(index.search('*').reduce((sum, id) => sum + index.get(id).fields.uses, 0)).toBe(count);
  });

  test('refuses a change by query that would miss its own writes, and goes on', () => {
    const index = indexOf([note('old', { key: ['v1', 1], labels: ['acl:bob', 'trash'] }), 'other']);
    const blind = expect.objectContaining({
      name: 'TypeError',
      message: expect.stringMatching(/first, or go by id/),
    });
    index.transaction((tx) => {
      tx.add(note('new', { key: ['v1', 1] }));
      tx.add(note('new', { key: ['v2', 1], labels: ['batch'] }));
      tx.addLabel(2, 'kept');
      for (const query of [Query.key(['v1', 1]), 'old', '*', Query.key('v2').and('new')]) {
        expect(() => tx.relabel(query, { remove: ['acl:bob'] })).toThrow(blind);
        expect(() => tx.deleteWhere(query)).toThrow(blind);
      }
      expect(() => tx.deleteWhere('other -~kept')).toThrow(blind);
      expect(tx.relabel('~kept', { add: ['x'] })).toBe(0);
      expect(tx.deleteWhere('~batch')).toBe(0);
    });
    expect(index.search('*')).toEqual([4, 3, 2]);
  });

  test.each([
    ['the old one', Query.key(['docs', 'v1'])],
    ['all others', Query.key('docs').and(Query.key(['docs', 'v2']).not())],
  ])('may add a branch and delete %s', (_, query) => {
    const index = indexOf([note('old', { key: ['docs', 'v1', 1] })]);
    index.transaction((tx) => {
      tx.add(note('new', { key: ['docs', 'v2', 1] }));
      expect(tx.deleteWhere(query)).toBe(1);
    });
    expect(index.search('*')).toEqual([2]);
  });

  test('leaves nothing when it throws', () => {
    const index = indexOf(['old']);
    const { version } = index;
    const failing = (tx) => {
      tx.delete(1);
      tx.add({ fields: { size: 1 } });
      throw new SyntaxError();
    };
    expect(() => index.transaction(failing)).toThrow(SyntaxError);
    expect([index.version, index.search('*')]).toEqual([version, [1]]);
    expect(index.add({ fields: { size: 'text' } })).toBe(2);
  });

  test('goes on after a refused write that is caught', () => {
    const index = indexOf(['old']);
    index.transaction((tx) => {
      expect(() => tx.add(note(1))).toThrow(coded('MISMATCH'));
      expect(() => tx.addAll([note('lost'), note(1n)])).toThrow(TypeError);
      expect(() => tx.addLabel(9, 'x')).toThrow(coded('NOT_FOUND'));
      tx.add(note('new'));
    });
    expect(index.page('*').hits.map(({ fields }) => fields.body)).toEqual(['new', 'old']);
  });

  test('does not commit a part of an addAll', () => {
    const index = indexOf(['old']);
    const catching = (tx) => expect(() => tx.addAll([note('lost'), note(1)])).toThrow();
    expect(() => index.transaction((tx) => void catching(tx))).toThrow(coded('MISMATCH'));
    expect(index.size).toBe(1);
  });

  test('must be synchronous', () => {
    const index = indexOf();
    expect(() => index.transaction(async (tx) => tx.add(note('a')))).toThrow(TypeError);
    expect(() => index.transaction((tx) => Promise.resolve(tx.add(note('a'))))).toThrow(TypeError);
    expect(() => index.transaction((tx) => tx).add(note('a'))).toThrow(TypeError);
    expect(index.size).toBe(0);
  });

  test('refuses writes around it to the same directory, but not to another', async () => {
    const index = indexOf();
    const link = join(scratchDirectory(), 'link');
    symlinkSync(index.path, link);
    const [alias, unrelated] = [open(link), indexOf()];
    let promised;
    index.transaction(() => {
      for (const writer of [index, alias]) {
        expect(() => writer.add(note('a'))).toThrow(TypeError);
        expect(() => writer.transaction(() => {})).toThrow(TypeError);
      }
      promised = index.promises.add(note('a'));
      unrelated.transaction((tx) => tx.add(note('a')));
    });
    await expect(promised).rejects.toThrow(TypeError);
    expect([index.size, unrelated.size]).toEqual([0, 1]);
  });

  test('commits nothing if the index is closed inside it', () => {
    const index = indexOf();
    const closing = (tx) => {
      tx.add(note('a'));
      index.close();
    };
    expect(() => index.transaction(closing)).toThrow(coded('CLOSED'));
    expect(open(index.path).add(note('b'))).toBe(1);
  });

  test('is the only writer among processes, and is never seen in part', async () => {
    const index = indexOf();
    const source = `
      const index = Index.open(dir, { durability: 'relaxed' });
      for (let i = 0; i < 1000; i++) index.transaction((tx) => {
        tx.setMeta('pairs', String(Number(index.getMeta('pairs') ?? 0) + 1));
        tx.add({ fields: { body: 'left' } });
        tx.add({ fields: { body: 'right' } });
      });`;
    const writers = Promise.all([1, 2, 3].map(() => outputOf(startScript(index.path, source))));
    for (let pairs = 0; pairs < 3000; await Promise.race([writers, new Promise(setImmediate)])) {
      index.snapshot(() => {
        pairs = Number(index.getMeta('pairs') ?? 0);
        expect([index.count('left'), index.count('right')]).toEqual([pairs, pairs]);
      });
    }
    await writers;
    expect(index.size).toBe(6000);
  });

  test('makes another process wait no longer than its lockTimeoutMs', async () => {
    const index = indexOf(['a'], { lockTimeoutMs: 50 });
    const holder = startScript(
      index.path,
      `import { writeSync } from 'node:fs';
       Index.open(dir).transaction((tx) => {
         tx.delete(1);
         writeSync(1, 'holding\\n');
         Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
       });`,
    );
    await holder.line();
    expect(() => index.add(note('b'))).toThrow(coded('BUSY'));
    await expect(index.promises.add(note('b'))).rejects.toEqual(coded('BUSY'));
    expect(index.search('a')).toEqual([1]);
    holder.child.kill('SIGKILL');
    await holder.exit;
    expect(index.add(note('b'))).toBe(2);
    expect(index.size).toBe(2);
  });
});

test.each([1, 20_000])('the %i entries of an addAll may not write to the index', async (count) => {
  const index = indexOf();
  function* entries(write) {
    for (let i = 0; i < count; i++) yield note('a message of some length');
    write();
  }
  const other = open(index.path);
  for (const write of [() => index.setMeta('offset', '1'), () => other.add(note('a'))]) {
    expect(() => index.addAll(entries(write))).toThrow(/addAll must not write/);
    await expect(index.promises.addAll(entries(write))).rejects.toThrow(TypeError);
  }
  expect(index.version).toBe(0);
  index.transaction((tx) => tx.addAll(entries(() => tx.setMeta('offset', '1'))));
  expect([index.size, index.getMeta('offset')]).toEqual([count, '1']);
});

describe('a snapshot', () => {
  test('nests, and ends even if it throws', () => {
    const index = indexOf(['a']);
    const writer = open(index.path);
    const failing = () => {
      writer.add(note('b'));
      expect(index.snapshot(() => index.size)).toBe(1);
      expect(index.size).toBe(1);
      throw new SyntaxError();
    };
    expect(() => index.snapshot(failing)).toThrow(SyntaxError);
    expect(index.size).toBe(2);
  });

  test('must be synchronous', () => {
    expect(() => indexOf().snapshot(async () => {})).toThrow(TypeError);
  });
});
