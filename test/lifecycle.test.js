import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import { Index } from 'rockchuck';
import { describe, expect, test } from 'vitest';
import {
  coded,
  indexOf,
  note,
  open,
  outputOf,
  ROOT,
  scratchDirectory,
  startNode,
  startScript,
} from './support/fixtures.js';

describe('opening', () => {
  test('creates the directory and its parents, unless it must exist', () => {
    const dir = join(scratchDirectory(), 'a', 'ü b');
    expect(() => Index.open(dir, { mustExist: true })).toThrow(coded('NOT_FOUND'));
    expect(() => Index.open(dir, { readOnly: true })).toThrow(coded('NOT_FOUND'));
    expect([Index.exists(dir), existsSync(dir)]).toEqual([false, false]);
    expect(open(pathToFileURL(dir)).path).toBe(dir);
    expect(Index.exists(dir)).toBe(true);
  });

  test('inherits the options fixed at creation, and refuses others', () => {
    const { path } = indexOf([], { store: false, keywords: ['a', 'b'], foldAccents: false });
    expect(open(path).stats()).toMatchObject({ store: false, foldAccents: false, openHandles: 2 });
    open(path, { keywords: ['b', 'a'] });
    for (const [name, value] of Object.entries({ store: true, foldAccents: true })) {
      expect(() => Index.open(path, { [name]: value })).toThrow(
        coded('MISMATCH', new RegExp(name)),
      );
    }
  });

  test('may name further keywords, which every handle then follows', () => {
    const index = indexOf(['a'], { keywords: ['thread'] });
    open(index.path, { keywords: ['unseen'], readOnly: true });
    open(index.path, { keywords: ['tag', 'tag'] });
    const { version } = index;
    open(index.path, { keywords: ['thread', 'tag'] });
    expect(() => open(index.path, { keywords: ['new', 'body'] })).toThrow(
      coded('MISMATCH', /"body"/),
    );
    expect(index.version).toBe(version);
    index.add({ fields: { tag: 'A b' } });
    expect([index.count('tag:"A b"'), index.count('tag:a')]).toEqual([1, 0]);
    expect(index.stats().fields).toEqual({ thread: 'keyword', body: 'text', tag: 'keyword' });
  });

  test('read-only sees new commits and makes none', async () => {
    const index = indexOf();
    const reader = open(index.path, { readOnly: true });
    index.add(note('a'));
    expect(reader.search('a')).toEqual([1]);
    expect(() => reader.delete(1)).toThrow(coded('READ_ONLY'));
    expect(() => reader.transaction(() => {})).toThrow(coded('READ_ONLY'));
    await expect(reader.promises.add(note('b'))).rejects.toEqual(coded('READ_ONLY'));
    await expect(reader.compact()).rejects.toEqual(coded('READ_ONLY'));
  });

  test('works through require', async () => {
    const source = `
      const index = require('rockchuck').Index.temporary();
      console.log(index.add({ fields: {} }), typeof require('rockchuck/scheduler').Scheduler);`;
    expect(await outputOf(startNode(['--no-warnings', '--eval', source]))).toEqual(['1 function']);
  });
});

describe('files', () => {
  test('of a temporary index go on close, or at exit', async () => {
    const index = Index.temporary();
    index.add(note('a'));
    index[Symbol.dispose]();
    const [left] = await outputOf(
      startScript('', 'console.log(Index.temporary().path); process.exit()'),
    );
    expect([existsSync(index.path), existsSync(left)]).toEqual([false, false]);
  });

  test("are destroyed only when closed, and only the index's own", () => {
    const index = indexOf(['a']);
    writeFileSync(join(index.path, 'notes.txt'), 'mine');
    expect(() => Index.destroy(index.path)).toThrow(coded('BUSY'));
    index.close();
    Index.destroy(index.path);
    expect(readdirSync(index.path)).toEqual(['notes.txt']);
    expect(Index.exists(index.path)).toBe(false);
  });

  test('hold no deleted text after compact', async () => {
    const index = indexOf(['kept', note('zqxjsecret', { key: 'zqxjsecret' })]);
    const holdsSecret = () =>
      readdirSync(index.path).some((name) => readFileSync(join(index.path, name)).includes('zqxj'));
    expect(holdsSecret()).toBe(true);
    index.delete(2);
    await index.compact();
    expect(holdsSecret()).toBe(false);
    expect(index.stats()).toMatchObject({ documents: 1, deleted: 0 });
  });

  test('of a backup open as the index was', async () => {
    const index = indexOf([note('a', { key: 'k', labels: ['x'] })]);
    index.setMeta('offset', '1');
    const dir = join(scratchDirectory(), 'copy');
    await index.backup(dir);
    index.add(note('b'));
    const copy = open(dir, { mustExist: true });
    await copy.verify();
    expect([copy.page('*').hits, copy.getMeta('offset')]).toEqual([[index.get(1)], '1']);
  });
});

describe('closing', () => {
  test('is safe twice, and later calls never reach another index', async () => {
    const index = indexOf(['a', 'a']);
    const ids = index.iterate('a');
    ids.next();
    index.close();
    const next = indexOf(['a']);
    index.close();
    for (const use of [
      () => index.size,
      () => index.search('a'),
      () => index.add(note('a')),
      () => index.scan(),
      () => index.watch('a'),
      () => index.snapshot(() => {}),
      () => ids.next(),
    ]) {
      expect(use).toThrow(coded('CLOSED'));
    }
    await expect(index.promises.count('a')).rejects.toEqual(coded('CLOSED'));
    expect(next.size).toBe(1);
  });

  test('comes with garbage collection, but not under an iterator or a promise', async () => {
    const source = `
      const index = Index.open(dir);
      index.add({ fields: { body: 'a' } });
      const [ids, changed] = (() => {
        Index.open(dir);
        return [Index.open(dir).iterate('a'), Index.open(dir).changed(index.version)];
      })();
      for (let i = 0; i < 5 || index.stats().openHandles > 3; i++) {
        gc();
        await new Promise((resolve) => setTimeout(resolve, 5));
      }
      console.log(index.stats().openHandles, ...ids);
      index.delete(1);
      await changed;`;
    expect(await outputOf(startScript(scratchDirectory(), source, ['--expose-gc']))).toEqual([
      '3 1',
    ]);
  });

  test.each([
    ['its end', 'process.on("exit", () => index.add(entry))', 2],
    [
      'exit with writes in flight',
      'index.promises.add(entry); index.changed(99); process.exit()',
      2,
    ],
    ['exit in a transaction', 'index.transaction((tx) => { tx.add(entry); process.exit(); })', 1],
  ])('is not needed when a process comes to %s', async (_, ending, size) => {
    const dir = scratchDirectory();
    const source = `const index = Index.open(dir); const entry = { fields: {} }; index.add(entry);`;
    await outputOf(startScript(dir, source + ending));
    expect(open(dir).size).toBe(size);
  });

  test('is not needed by two copies of the package in one process', async () => {
    const dir = scratchDirectory();
    const source = `
      const copy = await import('${pathToFileURL(join(ROOT, 'dist/index.js'))}?copy');
      const indexes = [Index.open(dir), copy.Index.open(dir)];
      await Promise.all(indexes.map((index) => index.promises.add({ fields: {} })));
      process.on('exit', () => indexes.map((index) => index.add({ fields: {} })));`;
    await outputOf(startScript(dir, source));
    expect(open(dir).size).toBe(4);
  });

  test('is not needed before kill -9', async () => {
    const dir = scratchDirectory();
    const source = `
      const index = Index.open(dir, { durability: 'relaxed' });
      for (let i = 0; i < 100; i++) index.add({ fields: { body: 'a' }, labels: ['x'] });
      process.kill(process.pid, 'SIGKILL');`;
    expect((await startScript(dir, source).exit).signal).toBe('SIGKILL');
    expect(open(dir).count('a ~x')).toBe(100);
  });

  test.each([
    'for (;;) index.addAll(pair)',
    'for (;;) index.transaction((tx) => { for (const entry of pair) tx.add(entry); })',
    'index.transaction((tx) => { tx.add(pair[0]); for (;;); })',
    'index.snapshot(() => { for (;;) index.search("*"); })',
    'for (;;) await Promise.all([index.promises.addAll(pair), index.compact(), index.promises.page("*")])',
    'for await (const id of index.watch("*"));',
  ])('comes with worker.terminate() during: %s', async (work) => {
    const index = indexOf([], { lockTimeoutMs: 5000 });
    const source = `
      const { parentPort, workerData } = require('node:worker_threads');
      import(workerData.library).then(async ({ Index }) => {
        const index = Index.open(workerData.dir, { durability: 'relaxed' });
        const pair = [{ fields: { body: 'left' } }, { fields: { body: 'right' } }];
        parentPort.postMessage('ready');
        ${work}
      });`;
    const workerData = {
      dir: index.path,
      library: pathToFileURL(join(ROOT, 'dist/index.js')).href,
    };
    for (const delay of [1, 5, 20]) {
      const worker = new Worker(source, { eval: true, workerData });
      await once(worker, 'message');
      await sleep(delay);
      await worker.terminate();
      index.addAll([note('left'), note('right')]);
      expect(index.count('left')).toBe(index.count('right'));
      expect(index.stats().openHandles).toBe(1);
    }
  });
});
