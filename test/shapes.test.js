// Shapes of data that small random documents never take: clusters, huge vocabularies and queues.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Query } from 'rockchuck';
import { describe, expect, test } from 'vitest';
import { randomSource } from './support/corpus.js';
import { open, scratchDirectory } from './support/fixtures.js';

describe('words in clusters, among many rare ones', () => {
  const random = randomSource(1);
  const below = (bound) => Math.floor(random() * bound);
  // Each stretch of documents has its own favourites, so a word is dense here and absent there.
  const documents = Array.from({ length: 150_000 }, (_, i) => {
    const topic = (Math.floor(i / 700) * 7919) % 41;
    const word = () => (random() < 0.7 ? `t${(topic + below(3)) % 41}` : `r${below(20_000)}`);
    return Array.from({ length: 1 + below(5) }, word);
  });
  const has = (word) => (words) => words.includes(word);
  const begins = (prefix) => (words) => words.some((word) => word.startsWith(prefix));
  const follows = (first, isNext) => (words) =>
    words.some((word, i) => i > 0 && words[i - 1] === first && isNext(word));
  const cases = [
    ['t5', has('t5')],
    ['t5 t6', (words) => has('t5')(words) && has('t6')(words)],
    ['t5 t20', () => false],
    ['t5 -t6', (words) => has('t5')(words) && !has('t6')(words)],
    ['t5 OR r77 OR t30', (words) => ['t5', 'r77', 't30'].some((word) => words.includes(word))],
    ['"t5 t7"', follows('t5', (word) => word === 't7')],
    ['r*', begins('r')],
    ['r19*', begins('r19')],
    ['r1* -r19* t3', (words) => begins('r1')(words) && !begins('r19')(words) && has('t3')(words)],
    ['t9 -r*', (words) => has('t9')(words) && !begins('r')(words)],
    ['t5-r*', follows('t5', (word) => word.startsWith('r'))],
    ['t9-t1*', follows('t9', (word) => word.startsWith('t1'))],
  ];

  function expectRightAnswers(index, isAlive) {
    for (const [query, matches] of cases) {
      const ids = documents.flatMap((words, i) => (isAlive(i + 1) && matches(words) ? i + 1 : []));
      expect(index.count(query), query).toBe(ids.length);
      expect(index.search(query, { order: 'oldest' }).join(), query).toBe(ids.join());
      for (const limit of [1, 10, 300]) {
        const latest = ids.slice(-limit).reverse();
        expect(index.search(query, { limit }), query).toEqual(latest);
        expect(
          index.page(query, { limit }).hits.map(({ id }) => id),
          query,
        ).toEqual(latest);
        const edge = documents.length - below(random() < 0.5 ? 30_000 : documents.length);
        const newest = ids.filter((id) => id < edge).slice(-limit);
        const oldest = ids.filter((id) => id > edge).slice(0, limit);
        expect(index.search(query, { limit, before: edge }), query).toEqual(newest.reverse());
        expect(index.search(query, { limit, after: edge, order: 'oldest' }), query).toEqual(oldest);
      }
    }
  }

  test('are found live, sealed, after deletions and after compaction', async () => {
    const index = open(scratchDirectory());
    const entries = documents.map((words) => ({ fields: { body: words.join(' ') } }));
    index.addAll(entries.slice(0, 125_000));
    for (let at = 125_000; at < entries.length; at += 5000)
      index.addAll(entries.slice(at, at + 5000));
    expectRightAnswers(index, () => true);

    const isAlive = (id) => id % 13 !== 0 && (id < 60_000 || id > 70_000);
    index.transaction((tx) => {
      for (let id = 1; id <= documents.length; id++) if (!isAlive(id)) tx.delete(id);
    });
    expectRightAnswers(index, isAlive);
    await index.compact();
    expectRightAnswers(index, isAlive);
  });
});

test('a scan finds keys that arrive inside stretches which it has learnt are deleted', async () => {
  const random = randomSource(2);
  const below = (bound) => Math.floor(random() * bound);
  const index = open(scratchDirectory());
  const alive = new Set();
  const add = (keys) => {
    index.addAll(keys.map((key) => ({ key, fields: {} })));
    for (const key of keys) alive.add(key);
  };
  for (let round = 0; round < 600; round++) {
    add(Array.from({ length: random() < 0.05 ? 400 : below(4) }, () => below(1000)));
    if (round % 200 === 100) await index.compact();
    const from = random() < 0.5 ? 0 : below(1000);
    const to = random() < 0.5 ? 1000 : from + below(300);
    const reverse = random() < 0.4;
    const limit = 1 + below(30);
    const expected = [...alive]
      .filter((key) => from <= key && key < to)
      .sort((a, b) => (reverse ? b - a : a - b))
      .slice(0, limit);
    const found = [...index.scan({ from, to, reverse, limit })];
    expect(found.map(({ key }) => key[0])).toEqual(expected);
    index.transaction((tx) => found.map(({ id }) => tx.delete(id)));
    for (const key of expected) alive.delete(key);
  }
});

test('compaction drops the labels of a document whose whole segment was deleted', async () => {
  const index = open(scratchDirectory());
  const id = index.add({ fields: { body: 'short-lived' } });
  await index.compact();
  index.addLabel(id, 'confidential');
  index.deleteWhere(Query.all());
  await index.compact();
  for (const name of readdirSync(index.path)) {
    expect(readFileSync(join(index.path, name)).includes('confidential'), name).toBe(false);
  }
});

test('more labels than can be kept are counted across segments and changes', async () => {
  const index = open(scratchDirectory());
  const entries = (from, to) =>
    Array.from({ length: to - from }, (_, i) => ({
      fields: { body: i % 2 ? 'odd' : 'even' },
      labels: [`n${from + i}`],
    }));
  index.addAll(entries(0, 40_000));
  await index.compact();
  index.addAll(entries(39_000, 41_000));
  index.addLabel(1, 'n2');
  index.removeLabel(5, 'n4');
  index.delete(7);
  for (const [query, size] of [
    [undefined, 40_998],
    ['even', 20_498],
  ]) {
    const counts = index.labelCounts(query);
    expect(counts.size).toBe(size);
    const some = [0, 2, 4, 6, 39_000, 40_000].map((n) => counts.get(`n${n}`));
    expect(some).toEqual([1, 2, undefined, undefined, 2, 1]);
  }
});
