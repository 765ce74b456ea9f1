import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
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
  test('builds on its own writes, while reads see the index as it was found', () => {
    const index = indexOf(['old']);
    const other = open(index.path);
    const id = index.transaction((tx) => {
      tx.addLabel(tx.add(note('new', { key: 'k' })), 'x');
      tx.setMeta('offset', '7');
      expect(tx.deleteWhere('old OR new')).toBe(1);
      for (const reader of [index, other]) {
        expect([reader.search('*'), reader.idOf('k'), reader.getMeta('offset')]).toEqual([
          [1],
          undefined,
          undefined,
        ]);
      }
      return tx.add(note('newer', { key: 'k' }));
    });
    expect(other.page('*').hits).toEqual([
      { id, key: ['k'], fields: { body: 'newer' }, labels: ['x'] },
    ]);
    expect(other.getMeta('offset')).toBe('7');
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
      expect(() => tx.addAll([note('lost'), note(true)])).toThrow(TypeError);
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
