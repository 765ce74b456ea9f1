import { getEventListeners } from 'node:events';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { randomEntries } from './support/corpus.js';
import {
  coded,
  indexOf,
  note,
  open,
  outputOf,
  scratchDirectory,
  startScript,
} from './support/fixtures.js';

const ENDED = { done: true, value: undefined };

async function take(ids, count) {
  const taken = [];
  for await (const id of ids) if (taken.push(id) === count) break;
  return taken;
}

describe('promises', () => {
  test('read what the synchronous calls read', async () => {
    const index = indexOf(randomEntries(1, 20_000, { longestBody: 4 }));
    for (const [name, ...args] of [
      ['search', '*'],
      ['search', 'the a', { limit: 5, order: 'oldest' }],
      ['count', 'the OR ~inbox'],
      ['page', 'kern*', { snippet: 'body', orderBy: 'date' }],
      ['labelCounts'],
      ['labelCounts', 'the'],
    ]) {
      expect(await index.promises[name](...args)).toEqual(index[name](...args));
    }
  });

  test('commit in call order with synchronous writes, and fail alone', async () => {
    const index = indexOf([], { durability: 'full' });
    const outcomes = await Promise.allSettled([
      index.promises.add(note('a')),
      index.promises.addAll([note('lost'), note(1)]),
      index.promises.addLabel(1, 'x'),
      index.add(note('b')),
      index.promises.add(note(1n)),
      index.promises.relabel('b', { add: ['x'] }),
    ]);
    expect(outcomes.map(({ value, reason }) => reason?.name ?? value)).toEqual([
      1,
      'RockchuckError',
      undefined,
      2,
      'TypeError',
      1,
    ]);
    expect(index.search('~x')).toEqual([2, 1]);
  });

  test('read their arguments at the call', async () => {
    const index = indexOf();
    const entry = note('before');
    const added = index.promises.add(entry);
    entry.fields.body = 'after';
    expect(index.get(await added).fields.body).toBe('before');
  });

  test('all settle when the index is closed, with the writes committed', async () => {
    const index = indexOf();
    const writes = Array.from({ length: 100 }, () => index.promises.add(note('a')));
    const others = [index.promises.count('a'), index.compact(), index.verify()];
    index.close();
    for (const { reason = coded('CLOSED') } of await Promise.allSettled(others)) {
      expect(reason).toEqual(coded('CLOSED'));
    }
    expect(await Promise.all(writes)).toEqual(open(index.path).search('a', { order: 'oldest' }));
  });
});

describe('changed', () => {
  test('resolves at once for an old version, and otherwise at the next commit', async () => {
    const index = indexOf(['a']);
    const { version } = index;
    expect(await index.changed(version - 1)).toBe(version);
    const changed = index.changed(version);
    await outputOf(startScript(index.path, 'Index.open(dir).addLabel(1, "x")'));
    expect(await changed).toBeGreaterThan(version);
  });

  test("rejects with its signal's reason, or CLOSED", async () => {
    const index = indexOf();
    const controller = new AbortController();
    const { signal } = controller;
    const [aborted, closed] = [{ signal }, {}].map((options) =>
      index.changed(index.version, options),
    );
    controller.abort('why');
    await expect(aborted).rejects.toBe('why');
    await expect(index.changed(0, { signal })).rejects.toBe('why');
    expect(getEventListeners(signal, 'abort')).toEqual([]);
    index.close();
    await expect(closed).rejects.toEqual(coded('CLOSED'));
  });
});

describe('watch', () => {
  test('starts at the call or after an id, and may name a field that comes later', async () => {
    const index = indexOf(['a', 'a']);
    const watches = [index.watch('a'), index.watch('a', { after: 1 }), index.watch('later:a')];
    index.addAll([note('b'), { fields: { later: 'a' } }]);
    const firsts = await Promise.all(watches.map((ids) => take(ids, 1)));
    expect(firsts).toEqual([[4], [2], [4]]);
  });

  test('gives every match of several writers once, in order, across merges', async () => {
    const index = indexOf();
    const seen = take(index.watch('even'), 1500);
    const source = `
      const index = Index.open(dir, { durability: 'relaxed' });
      for (let i = 0; i < 1000; i++) {
        index.add({ fields: { body: i % 2 ? 'odd' : 'even' } });
        if (i === 500) await index.compact();
      }`;
    await Promise.all([1, 2, 3].map(() => outputOf(startScript(index.path, source))));
    expect(await seen).toEqual(index.search('even', { order: 'oldest' }));
  });

  test.each([
    ['abort', ({ controller }) => controller.abort()],
    ['close', ({ index }) => index.close()],
    ['return', ({ ids }) => ids.return()],
  ])('ends quietly on %s, waiting or not', async (_, end) => {
    for (const after of [0, 2]) {
      const index = indexOf(['a', 'a']);
      const controller = new AbortController();
      const ids = index.watch('a', { after, signal: controller.signal });
      const first = ids.next();
      if (after === 0) await first;
      await end({ index, controller, ids });
      expect(await first).toEqual(after === 0 ? { done: false, value: 1 } : ENDED);
      expect(await ids.next()).toEqual(ENDED);
      expect(getEventListeners(controller.signal, 'abort')).toEqual([]);
    }
  });

  test('keeps a process alive until it ends, and no longer', async () => {
    const index = indexOf();
    const watcher = startScript(
      index.path,
      `const ids = Index.open(dir).watch('a', { signal: AbortSignal.timeout(50_000) });
       console.log('watching');
       for await (const id of ids) { console.log(id); break; }
       for await (const id of Index.open(dir).watch('b', { signal: AbortSignal.timeout(20) }));`,
    );
    await watcher.line();
    index.add(note('a'));
    expect(await outputOf(watcher)).toEqual(['watching', '1']);
  });
});

describe.each(['compact', 'backup', 'verify'])('%s', (name) => {
  function start(options) {
    const index = indexOf(randomEntries(1, 2000));
    const target = name === 'backup' ? [join(scratchDirectory(), 'copy')] : [];
    return index[name](...target, options);
  }

  test('reports progress up to its total', async () => {
    const reports = [];
    await start({ onProgress: (progress) => reports.push(progress) });
    expect(reports.at(-1).done).toBe(reports.at(-1).total);
    expect(reports.every(({ done, total }) => done >= 0 && done <= total)).toBe(true);
  });

  test('rejects on abort, or with what onProgress throws', async () => {
    const controller = new AbortController();
    const aborted = start({ signal: controller.signal });
    controller.abort();
    await expect(aborted).rejects.toMatchObject({ name: 'AbortError' });
    await expect(start({ onProgress: () => JSON.parse('') })).rejects.toThrow(SyntaxError);
  });
});
