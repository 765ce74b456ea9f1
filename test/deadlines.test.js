// `timeoutMs` and `signal`, against reads that would otherwise take very much longer.

import { getEventListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Index, Query } from 'rockchuck';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { coded, indexOf, open } from './support/fixtures.js';

const DOCUMENTS = 60_000;
/** Only a read that was not stopped takes so long. */
const SANE = { timeout: 10_000 };

const LETTERS = [...'abcdefgh'];
const BODY = `${LETTERS.join(' ')} `.repeat(12);
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** Phrases whose words every document has, but never in that order. */
function slowQuery(phrases) {
  const words = (i) => [...i.toString(8).padStart(4, '0')].map((digit) => LETTERS[digit]).join(' ');
  return Query.or(...times(phrases, (i) => Query.term('body', `${words(i)} a a`)));
}

const SLOW = slowQuery(4000);
const many = (make) => Object.fromEntries(times(60, (i) => [`summary${i}`, make(i)]));
const summaries = (make) => (reader, options) => reader.aggregate('*', many(make), options);
const prefixes = Query.or(...times(2000, (i) => Query.prefix('name', `x${i} n`)));

const READS = Object.entries({
  search: (reader, options) => reader.search(SLOW, options),
  'search for the oldest': (reader, options) =>
    reader.search(SLOW, { order: 'oldest', limit: 1, ...options }),
  'search for wide prefixes': (reader, options) => reader.search(prefixes, options),
  count: (reader, options) => reader.count(SLOW, options),
  'count of distinct values': (reader, options) =>
    reader.count(SLOW, { distinct: 'tag', ...options }),
  page: (reader, options) => reader.page(SLOW, options),
  'page by a number': (reader, options) => reader.page(SLOW, { orderBy: 'size', ...options }),
  'page by text': (reader, options) =>
    reader.page('*', {
      orderBy: [
        ['body', 'asc'],
        ['name', 'asc'],
      ],
      offset: DOCUMENTS - 1,
      ...options,
    }),
  'collapsed page': (reader, options) => reader.page(SLOW, { collapse: 'tag', ...options }),
  'page of many snippets': (reader, options) =>
    reader.page('a', { limit: DOCUMENTS, snippet: 'body', ...options }),
  labelCounts: (reader, options) => reader.labelCounts(SLOW, options),
  aggregate: (reader, options) => reader.aggregate(SLOW, { tags: { top: 'tag' } }, options),
  'top of text': summaries((i) => ({ top: 'name', limit: i + 1 })),
  'nested summaries': summaries((i) => ({
    histogram: 'size',
    every: 100 + i,
    each: { tags: { distinct: 'tag' } },
  })),
  percentiles: summaries((i) => ({ percentiles: 'size', at: [i] })),
});

let index;

beforeAll(() => {
  index = Index.temporary({ keywords: ['tag'] });
  const entry = (i) => ({
    fields: { body: BODY, name: `n${i} x${i % 2000}`, tag: `t${i}`, size: (i * 7919) % DOCUMENTS },
    labels: ['inbox'],
  });
  index.addAll(times(DOCUMENTS, entry));
});

afterAll(() => index.close());

describe.each(READS)('%s', (_, read) => {
  test('ends at its timeout', SANE, async () => {
    expect(() => read(index, { timeoutMs: 1 })).toThrow(coded('TIMEOUT'));
    await expect(read(index.promises, { timeoutMs: 1 })).rejects.toEqual(coded('TIMEOUT'));
  });

  test("ends at the handle's timeout", SANE, async () => {
    const hasty = open(index.path, { timeoutMs: 1 });
    expect(() => read(hasty)).toThrow(coded('TIMEOUT'));
    await expect(read(hasty.promises)).rejects.toEqual(coded('TIMEOUT'));
  });

  test("rejects with its signal's reason, given before or after the call", SANE, async () => {
    const controller = new AbortController();
    const { signal } = controller;
    const reading = read(index.promises, { signal });
    controller.abort('why');
    await expect(reading).rejects.toBe('why');
    await expect(read(index.promises, { signal })).rejects.toBe('why');
    await expect.poll(() => getEventListeners(signal, 'abort'), SANE).toEqual([]);
  });
});

test('a step of iterate ends at the timeout', SANE, () => {
  expect(() => [...index.iterate(SLOW, { timeoutMs: 1 })]).toThrow(coded('TIMEOUT'));
  expect(() => [...open(index.path, { timeoutMs: 1 }).iterate(SLOW)]).toThrow(coded('TIMEOUT'));
});

test('a signal stops the work itself, which leaves the threads free', SANE, async () => {
  const reader = open(index.path);
  const controllers = times(16, () => new AbortController());
  const reads = controllers.map(({ signal }) => reader.promises.count(SLOW, { signal }));
  await sleep(50);
  for (const controller of controllers) controller.abort('why');
  const outcomes = await Promise.allSettled(reads);
  expect(outcomes).toEqual(Array(16).fill({ status: 'rejected', reason: 'why' }));
  expect(await reader.promises.count('a')).toBe(DOCUMENTS);
  // This waits for the reads in flight.
  reader.close();
});

test('a read that ends in time is whole, and lets go of its signal', async () => {
  const { signal } = new AbortController();
  expect(await index.promises.count('a', { signal, timeoutMs: 60_000 })).toBe(DOCUMENTS);
  expect(getEventListeners(signal, 'abort')).toEqual([]);
});

test("a call's timeout replaces the handle's, which writes do not have", () => {
  const hasty = open(index.path, { timeoutMs: 1 });
  const query = slowQuery(20);
  expect(() => hasty.count(query)).toThrow(coded('TIMEOUT'));
  expect(hasty.count(query, { timeoutMs: 60_000 })).toBe(0);
  expect(hasty.count(query, { timeoutMs: Infinity })).toBe(0);
  expect(hasty.deleteWhere(query)).toBe(0);
});

test('a timeout spoils neither the snapshot nor the transaction around it', SANE, () => {
  const countAfterTimeout = () => {
    expect(() => index.count(SLOW, { timeoutMs: 1 })).toThrow(coded('TIMEOUT'));
    return index.count('"a b"');
  };
  expect(index.snapshot(countAfterTimeout)).toBe(DOCUMENTS);
  index.transaction((tx) => tx.setMeta('count', String(countAfterTimeout())));
  expect(index.getMeta('count')).toBe(String(DOCUMENTS));
});

test.each([
  [(i) => i.count('a', { timeoutMs: -1 }), RangeError],
  [(i) => i.count('a', { timeoutMs: Number.NaN }), RangeError],
  [(i) => i.count('a', { timeoutMs: '5' }), TypeError],
  [(i) => open(i.path, { timeoutMs: -1 }), RangeError],
  [(i) => i.promises.count('a', { signal: 'stop' }), TypeError],
  [(i) => i.count('a', { signal: new AbortController().signal }), TypeError],
])('%s is misuse', async (call, kind) => {
  await expect((async () => call(indexOf(['a'])))()).rejects.toThrow(kind);
});

test('a highlight of a long text ends at the timeout', SANE, () => {
  const highlight = () => index.highlight(SLOW, 'body', BODY.repeat(20_000), { timeoutMs: 1 });
  expect(highlight).toThrow(coded('TIMEOUT'));
});
