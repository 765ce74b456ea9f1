// Every release must open, whole, the indexes that earlier ones wrote.

import assert from 'node:assert/strict';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { Index } from 'rockchuck';
import { describe, expect, test } from 'vitest';
import { INDEXES, partsOf } from '../fixtures/format-1/history.js';
import { assertSameAnswers, assertSameMatches, assertSameState } from '../support/agreement.js';
import { question } from '../support/arbitraries.js';
import { FIRST_ENTRY, randomSource } from '../support/corpus.js';
import { coded, indexOf, open, ROOT, scratchDirectory, startScript } from '../support/fixtures.js';
import { Model } from '../support/model.js';
import { wasKilled } from './harness/actor.js';
import { CAN_INJECT, FaultyActor } from './harness/faults.js';
import { imageOf, restore } from './harness/images.js';
import { during, positions, report, SEED, SOAK, seeded } from './harness/settings.js';
import { fingerprint } from './harness/steps.js';

const fixture = (name) => imageOf(`${ROOT}/test/fixtures/format-1/${name}`);

function copyOf(name, dir = scratchDirectory()) {
  restore(dir, fixture(name));
  return dir;
}

function modelOf(name) {
  const model = new Model(INDEXES[name].options);
  for (const part of partsOf(name)) part(model);
  return model;
}

/** The format in the header of each file that is part of the index. */
function formatsIn(dir) {
  const lasting = [...imageOf(dir)].filter(([name]) => !/\.(lock|live)$/.test(name));
  return [...new Set(lasting.map(([, bytes]) => bytes.readUInt32LE(8)))];
}

async function assertWhole(index, name) {
  const { store = true, foldAccents = true } = INDEXES[name].options;
  const model = modelOf(name);
  expect(index.stats()).toMatchObject({ store, foldAccents });
  await index.verify();
  assertSameState(index, model);
  const assertSame = index.stats().formatVersion === 1 ? assertSameMatches : assertSameAnswers;
  for (const each of fc.sample(question, { seed: SEED, numRuns: SOAK ? 500 : 12 })) {
    assertSame(index, model, each);
  }
  const found = ['café', 'cafe', 'f00d'.repeat(100), '"ab ab ab f00d"*', 'count:3'];
  expect(found.map((text) => index.count(text))).toEqual([2, foldAccents ? 2 : 0, 2, 2, 1]);
  return model;
}

seeded('an index of format 1', () => {
  test.for(Object.entries(INDEXES))(
    '%s is read as it is by a read-only handle',
    async ([name, { options, ...shape }]) => {
      const index = open(copyOf(name), { readOnly: true });
      expect(index.stats()).toMatchObject({ formatVersion: 1, ...shape });
      await assertWhole(index, name);
      expect(() => index.aggregate('*', { tags: { top: 'tags' } })).toThrow(coded('VERSION'));
      const backup = scratchDirectory();
      await index.backup(backup);
      assert.deepEqual(imageOf(backup), fixture(name));
      index.close();
      const after = imageOf(index.path);
      for (const [file, bytes] of fixture(name)) assert.deepEqual(after.get(file), bytes);
    },
  );

  test.for(Object.keys(INDEXES))('%s is migrated by a handle that may write', async (name) => {
    const dir = copyOf(name);
    const before = Index.open(dir, { readOnly: true });
    const [{ version }, { next: cursor }] = [before, before.page('the')];
    const second = before.page('the', { cursor });
    before.close();

    const index = open(dir, { mustExist: true });
    expect([index.stats().formatVersion, formatsIn(dir), index.version]).toEqual([2, [2], version]);
    expect(index.page('the', { cursor })).toEqual(second);
    const model = await assertWhole(index, name);
    expect(index.add(FIRST_ENTRY)).toBe(model.add(FIRST_ENTRY));
    await index.compact();
    assertSameState(index, model);
  });

  test('is not migrated under a reader, but is once that has closed', async () => {
    const dir = copyOf('unsealed');
    const reader = open(dir, { readOnly: true });
    expect(() => Index.open(dir)).toThrow(coded('BUSY', /migrated.*Close them/));
    const writer = startScript(
      dir,
      `console.log('opening'); console.log(Index.open(dir).stats().formatVersion);`,
    );
    await writer.line();
    expect(formatsIn(dir)).toEqual([1]);
    reader.close();
    expect(await writer.line()).toBe('2');
  });

  test('is migrated once when several processes open it together', async () => {
    const dir = copyOf('bare');
    const source = `console.log(Index.open(dir).add({ fields: { body: 'new' } }));`;
    const ids = await Promise.all([1, 2, 3, 4].map(() => startScript(dir, source).line()));
    const { lastId } = modelOf('bare');
    expect(ids.map(Number).sort()).toEqual([1, 2, 3, 4].map((step) => lastId + step));
  });

  describe.skipIf(!CAN_INJECT).each(['kill before', 'kill after', 'fail'])(
    'with "%s" at each call of its migration',
    (action) => {
      test.for(['unsealed', 'bare'])('%s is whole in one format or the other', async (name) => {
        const expected = fingerprint(modelOf(name));
        const dir = scratchDirectory();
        const migrate = async (planned, first) => {
          copyOf(name, dir);
          const actor = new FaultyActor({ tasks: 'counter-tasks.js' });
          actor.plan(planned, {
            kinds: ['open', 'write', 'sync', 'name'],
            first,
            last: first,
            code: 'ENOSPC',
          });
          await wasKilled(
            actor.run('open', dir).catch((error) => error.code === 'IO' || Promise.reject(error)),
          );
          await actor.kill();
          return actor.calls;
        };
        const calls = positions(await migrate('count', 0), 6);
        const formats = new Set();
        for (const call of calls) {
          await migrate(action, call);
          await during(`${action} at call ${call}`, async () => {
            for (const readOnly of [true, false]) {
              const index = Index.open(dir, { readOnly });
              formats.add(`${readOnly} ${index.stats().formatVersion}`);
              expect(fingerprint(index)).toBe(expected);
              await index.verify();
              index.close();
            }
            expect(formatsIn(dir)).toEqual([2]);
          });
        }
        expect(formats).toContain('true 1');
        report(`migrating ${name}, ${action}: ${calls.length} calls`);
      });
    },
  );
});

test('a cursor is good on a copy of the index, but not on another with the same documents', async () => {
  const [index, twin] = [1, 2].map(() => indexOf(['a', 'a', 'a']));
  const cursor = index.page('a', { limit: 1 }).next;
  const copy = scratchDirectory();
  await index.backup(copy);
  expect(open(copy).page('a', { cursor })).toEqual(index.page('a', { cursor }));
  expect(() => twin.page('a', { cursor })).toThrow(coded('PARSE'));
});

test.each([1, 10])(
  '3,000 sparse number fields, %i a document, take at most 40 bytes a value',
  async (each) => {
    const random = randomSource(SEED);
    const index = indexOf();
    const pair = (_, i) => [`f${Math.floor((random() * 3000) / each) * each + i}`, random()];
    const entries = Array.from({ length: 60_000 }, () => ({
      fields: Object.fromEntries(Array.from({ length: each }, pair)),
    }));
    for (let at = 0; at < entries.length; at += 100) index.addAll(entries.slice(at, at + 100));
    const expected = entries.filter(({ fields }) => fields.f7 < 0.5).length;
    expect(index.count('f7:<0.5')).toBe(expected);
    await index.compact();
    expect(index.count('f7:<0.5')).toBe(expected);
    const [segment] = readdirSync(index.path).filter((name) => name.endsWith('.seg'));
    const bytes = statSync(join(index.path, segment)).size / (entries.length * each);
    report(`sparse fields, ${each} a document: ${bytes.toFixed(1)} bytes a value`);
    expect(bytes).toBeLessThanOrEqual(40);
  },
);
