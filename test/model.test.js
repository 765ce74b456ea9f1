import assert from 'node:assert/strict';
import { once } from 'node:events';
import fc from 'fast-check';
import { Index } from 'rockchuck';
import { expect, test } from 'vitest';
import {
  assertSameAnswers,
  assertSamePromises,
  assertSameState,
  assertSameSummaries,
} from './support/agreement.js';
import { operation, promisedWrite, question, reindexing, write } from './support/arbitraries.js';
import { FIRST_ENTRY, INDEX_OPTIONS, randomEntries, TIME_ZONES } from './support/corpus.js';
import { open, scratchDirectory, startScript } from './support/fixtures.js';
import { Model } from './support/model.js';
import { asRefusal, attempt, perform } from './support/operations.js';
import { toQuery } from './support/query-trees.js';

const SEED = Number(process.env.ROCKCHUCK_SEED ?? 1);

/** An index and a model that are given the same writes. */
class Pair {
  /** Without a first entry, fields appear as the writes bring them. */
  constructor({ first = [FIRST_ENTRY], ...options }) {
    this.dir = scratchDirectory();
    this.options = { ...INDEX_OPTIONS, durability: 'relaxed', ...options };
    this.index = Index.open(this.dir, this.options);
    this.model = new Model(this.options);
    this.addAll(first);
  }

  static async using(options, fn) {
    const pair = new Pair(options);
    try {
      await fn(pair);
    } finally {
      pair.index.close();
    }
  }

  addAll(entries) {
    assert.deepEqual(this.index.addAll(entries), this.model.addAll(entries));
  }

  apply(operations) {
    for (const each of operations) {
      const { lastId } = this.model;
      assert.deepEqual(attempt(this.index, each, lastId), attempt(this.model, each, lastId));
    }
  }

  /** All in flight at once. */
  async applyAsPromises(writes) {
    const expected = [];
    const outcomes = writes.map((each) => {
      const { lastId } = this.model;
      expected.push(attempt(this.model, each, lastId));
      return perform(this.index.promises, each, lastId).then((value) => ({ value }), asRefusal);
    });
    assert.deepEqual(await Promise.all(outcomes), expected);
  }

  reopen() {
    this.index.close();
    this.index = Index.open(this.dir, this.options);
  }

  ask(questions) {
    for (const each of questions) {
      try {
        assertSameAnswers(this.index, this.model, each);
      } catch (error) {
        error.message = `${fc.stringify(each)}\n${error.message}`;
        throw error;
      }
    }
  }

  check(questions) {
    assertSameState(this.index, this.model);
    this.ask(questions);
  }
}

const sample = (arbitrary, numRuns, salt = 0) =>
  fc.sample(arbitrary, { seed: SEED * 1000 + salt, numRuns, unbiased: true });

test('agrees through random writes, seals, merges and reopening', async () => {
  const round = fc.record({
    operations: fc.array(operation, { maxLength: 12 }),
    writes: fc.array(promisedWrite, { maxLength: 4 }),
    upkeep: fc.constantFrom('none', 'reopen', 'reopen', 'compact', 'reindex'),
    reindex: reindexing,
    questions: fc.array(question, { minLength: 1, maxLength: 5 }),
  });
  const property = fc.asyncProperty(
    fc.boolean(),
    fc.array(round, { minLength: 1 }),
    (store, rounds) =>
      Pair.using({ store }, async (pair) => {
        for (const { operations, writes, upkeep, reindex, questions } of rounds) {
          pair.apply(operations);
          await pair.applyAsPromises(writes);
          pair.ask(questions);
          await assertSamePromises(pair.index, questions[0]);
          if (upkeep === 'reindex') pair.apply([reindex]);
          if (upkeep === 'reopen') pair.reopen();
          if (upkeep === 'compact') await pair.index.compact();
          if (upkeep !== 'none') pair.ask(questions);
        }
        pair.check([]);
        await pair.index.verify();
      }),
  );
  await fc.assert(property, {
    seed: SEED,
    numRuns: 25,
    interruptAfterTimeLimit: 50_000,
    markInterruptAsFailure: true,
  });
});

test('agrees while fields appear late, even between two pages', async () => {
  const entries = (fields) => Array(3).fill({ fields });
  const lateFields = Object.entries(FIRST_ENTRY.fields);
  for (const [i, asked] of sample(question, 150).entries()) {
    await Pair.using({ first: [] }, (pair) => {
      pair.addAll(
        randomEntries(SEED + i, 6).map(({ fields: { body }, ...rest }) => ({
          ...rest,
          fields: { body },
        })),
      );
      const query = toQuery(asked.tree);
      const { hits, next } = pair.index.page(query, { limit: 1 });
      for (const [name, value] of lateFields.slice(0, i % (lateFields.length + 1))) {
        pair.addAll(entries({ [name]: value }));
      }
      if (next) {
        const rest = pair.index.page(query, { cursor: next }).hits.map(({ id }) => id);
        assert.deepEqual(rest, pair.model.search(asked.tree, { before: hits[0].id }));
      }
      assert.deepEqual(pair.index.search(query), pair.model.search(asked.tree));
      pair.apply(sample(operation, 3, i));
      pair.check([]);
    });
  }
});

test('agrees while many segments merge in the background', () =>
  Pair.using({}, async (pair) => {
    const rounds = 24;
    for (let round = 0; round < rounds; round++) {
      pair.addAll(randomEntries(SEED + round, 300));
      pair.reopen();
      pair.apply(sample(operation, 6, round));
      pair.ask(sample(question, 2, round));
    }
    await expect.poll(() => pair.index.stats().segments, { timeout: 10_000 }).toBeLessThan(rounds);
    pair.check(sample(question, 20));
  }));

test('agrees after a commit too large for the live segment', () =>
  Pair.using({}, async (pair) => {
    pair.apply(sample(operation, 10, 1));
    pair.addAll(randomEntries(SEED, 40_000, { longestBody: 6 }));
    pair.apply(sample(operation, 10, 2));
    pair.ask(sample(question, 10, 1));
    await pair.index.compact();
    pair.reopen();
    pair.check(sample(question, 10, 2));
  }));

test('agrees while small commits fill the live segment and it is sealed under them', () =>
  Pair.using({}, async (pair) => {
    const operations = sample(write, 40).filter(({ tree }) => !tree);
    for (const [i, each] of operations.entries()) {
      pair.addAll(randomEntries(SEED + i, 150, { longestBody: 1000 }));
      pair.apply([each]);
    }
    expect(pair.index.stats().segments).toBeGreaterThan(1);
    pair.check(sample(question, 6));
  }));

test('agrees after each reindex, in the handle that did it and in one that looked on', () =>
  Pair.using({}, async (pair) => {
    const onlooker = open(pair.dir, { readOnly: true });
    for (const [round, reindex] of sample(reindexing, 12).entries()) {
      pair.addAll(randomEntries(SEED + round, 100));
      if (round % 2) pair.reopen();
      pair.apply([...sample(operation, 6, round), reindex]);
      assertSameState(onlooker, pair.model);
      pair.apply(sample(operation, 3, round + 100));
      pair.check(sample(question, 4, round));
      for (const each of sample(question, 2, round)) assertSameAnswers(onlooker, pair.model, each);
    }
    await pair.index.verify();
  }));

test.each(TIME_ZONES)('agrees on every period of the calendar of %s', (timeZone) =>
  Pair.using({}, (pair) => {
    pair.addAll(randomEntries(SEED, 1500, { longestBody: 1 }));
    pair.reopen();
    pair.addAll(randomEntries(SEED + 1, 500, { longestBody: 1 }));
    for (const every of ['second', 'minute', 'hour', 'day', 'week', 'month', 'year']) {
      const summaries = { [every]: { histogram: 'seen', every } };
      assertSameSummaries(pair.index, pair.model, { tree: { type: 'all' }, summaries, timeZone });
    }
  }),
);

test('agrees when other processes take turns to write', () =>
  Pair.using({}, async (pair) => {
    const source = `
      import { attempt } from './test/support/operations.js';
      const index = Index.open(dir, { durability: 'relaxed' });
      process.on('message', async ({ operation, lastId, compact }) => {
        const outcome = attempt(index, operation, lastId);
        if (compact) await index.compact();
        process.send(outcome);
      });`;
    const writers = [startScript(pair.dir, source), startScript(pair.dir, source)];
    const questions = sample(question, 120);
    const operations = sample(operation, questions.length);
    for (const [i, each] of sample(reindexing, 5).entries())
      operations.splice(20 * i + 15, 0, each);
    for (const [i, each] of operations.entries()) {
      const { child } = writers[i % writers.length];
      const { lastId } = pair.model;
      child.send({ operation: each, lastId, compact: i % 25 === 24 });
      const [outcome] = await once(child, 'message');
      expect(outcome).toEqual(attempt(pair.model, each, lastId));
      pair.ask([questions[i % questions.length]]);
    }
    pair.check([]);
  }));

test('a snapshot agrees with the model as it was', () =>
  Pair.using({}, (pair) => {
    pair.apply(sample(operation, 40, 1));
    const before = pair.model.clone();
    const reader = Index.open(pair.dir, { readOnly: true });
    reader.snapshot(() => {
      pair.apply(sample(operation, 40, 2));
      pair.apply([{ type: 'reindex', keywords: ['user.name'], map: 'markWithId' }]);
      assertSameState(reader, before);
      for (const each of sample(question, 20)) assertSameAnswers(reader, before, each);
    });
    assertSameState(reader, pair.model);
    reader.close();
  }));
