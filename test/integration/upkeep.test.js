// Backups, erasure and space, while other processes are at work.

import { closeSync, fstatSync, openSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Query } from 'rockchuck';
import { expect, onTestFinished, test } from 'vitest';
import { INDEX_OPTIONS, randomEntries } from '../support/corpus.js';
import { open, scratchDirectory } from '../support/fixtures.js';
import { Actor, wasKilled } from './harness/actor.js';
import { CAN_INJECT, FaultyActor } from './harness/faults.js';
import { imageOf } from './harness/images.js';
import { report, SEED, SOAK, seeded } from './harness/settings.js';
import { Ledger, Story } from './harness/story.js';

function bytesOnDisk(dir) {
  const blocks = (name) => statSync(join(dir, name), { throwIfNoEntry: false })?.blocks ?? 0;
  return readdirSync(dir).reduce((sum, name) => sum + blocks(name) * 512, 0);
}

function filesHolding(dir, secret) {
  return [...imageOf(dir)].filter(([, bytes]) => bytes.includes(secret)).map(([name]) => name);
}

/** Leaves a segment that no manifest lists. */
async function killWhileCompacting(dir) {
  const actor = new FaultyActor();
  const segments = () => readdirSync(dir).filter((name) => name.endsWith('.seg')).length;
  const before = segments();
  await actor.join(new Ledger(new Story(SEED, []), dir));
  await actor.run('open');
  actor.plan('kill before', { kinds: ['sync'] });
  expect(await wasKilled(actor.run('compact'))).toBe(true);
  expect(segments()).toBeGreaterThan(before);
}

seeded('upkeep', () => {
  test('a backup taken under writes and merges opens, verifies and is one whole state', async () => {
    const story = Story.random(SEED, SOAK ? 1500 : 250);
    const crew = ['writer', 'writer', 'merger'].map((role) => [role, new Actor()]);
    const versions = [];
    while (versions.length < (SOAK ? 300 : 3)) {
      const ledger = new Ledger(story);
      const index = ledger.open();
      for (const [, actor] of crew) await actor.join(ledger).then(() => actor.run('open'));
      const work = Promise.all(crew.map(([role, actor]) => actor.run(role)));
      const copies = [];
      const takeBackups = async () => {
        while (index.version < story.steps.length) {
          const copy = new Ledger(story);
          copy.floor = ledger.floor;
          await index.backup(copy.dir);
          await index.verify();
          copies.push(copy);
        }
      };
      await Promise.all([work, takeBackups()]).finally(() => index.close());
      await Promise.all(crew.map(([, actor]) => actor.run('close')));
      for (const copy of copies) {
        await copy.audit();
        versions.push(copy.floor);
      }
    }
    expect(new Set(versions).size).toBeGreaterThan(1);
    report(`backups under writes: ${versions.length}`);
  });

  test.for(['the log', 'a sealed segment', 'a merged segment', "a killed process's files"])(
    'compact leaves nothing of a document deleted from %s',
    async (place, t) => {
      const secrets = ['qzxjkvbpygfw', 'JQXZ-KEY', 'ZJQX-WORD', 'XQJZ-LABEL', 'VQZX-OLD'];
      const [word, key, thread, label, replaced] = secrets;
      t.skip(place.includes('killed') && !CAN_INJECT);
      const dir = scratchDirectory();
      const [index, idle] = [open(dir, INDEX_OPTIONS), open(dir)];
      // A merge copies large runs of compressed text, with their tables of common strings.
      index.addAll(randomEntries(SEED, place === 'a merged segment' ? 20_000 : 200));
      index.add({ key: 'kept', fields: { thread: replaced } });
      const body = `${word} `.repeat(2000);
      const id = index.add({ key, fields: { body, thread }, labels: [label] });
      if (place !== 'the log') await index.compact();
      index.addAll(randomEntries(SEED + 1, 200));
      if (place === 'a merged segment') await index.compact();
      if (place === "a killed process's files") await killWhileCompacting(dir);
      expect(idle.search(word)).toEqual([id]);
      // Or the search below would prove nothing. A dictionary may keep a first letter elsewhere.
      const traces = () =>
        secrets.filter((secret) => filesHolding(dir, secret.slice(1, 7)).length > 0);
      expect(traces()).toEqual(secrets);

      index.delete(id);
      index.add({ key: 'kept', fields: { thread: 'new' } });
      await index.compact();
      expect(traces()).toEqual([]);
    },
  );

  test('space comes back after a deletion, though an idle handle has the files mapped', async () => {
    const dir = scratchDirectory();
    const index = open(dir, INDEX_OPTIONS);
    index.addAll(randomEntries(SEED, 20_000));
    await index.compact();
    const idle = open(dir);
    expect(idle.size).toBe(index.size);
    const full = bytesOnDisk(dir);
    const [segment] = readdirSync(dir).filter((name) => name.endsWith('.seg'));
    const file = openSync(join(dir, segment));
    onTestFinished(() => closeSync(file));
    index.deleteWhere('*');
    await expect.poll(() => fstatSync(file).blocks, { timeout: 20_000 }).toBe(0);
    await index.compact();
    expect(bytesOnDisk(dir)).toBeLessThan(full / 20);
    expect(idle.size).toBe(0);
  });

  test('space stays flat, with no compact, when the oldest hour is dropped every hour', async () => {
    const [hours, kept, perHour] = SOAK ? [480, 24, 10_000] : [60, 6, 4000];
    const dir = scratchDirectory();
    const index = open(dir, INDEX_OPTIONS);
    const entries = randomEntries(SEED, perHour);
    const sizes = [];
    for (let hour = 0; hour < hours; hour++) {
      await index.promises.addAll(entries.map((entry, i) => ({ ...entry, key: [hour, i] })));
      expect(index.deleteWhere(Query.key([hour - kept]))).toBe(hour < kept ? 0 : perHour);
      sizes.push(bytesOnDisk(dir));
    }
    expect(index.size).toBe(kept * perHour);
    // Space that never came back would make the last third five thirds of the middle one.
    const third = (n) => sizes.slice((hours * n) / 3, (hours * (n + 1)) / 3);
    const [middle, last] = [1, 2].map((n) => third(n).reduce((a, b) => a + b) / (hours / 3) / 1e6);
    await index.compact();
    report(
      `${hours} hours of ${perHour} documents, ${kept} kept: ${middle.toFixed(1)} MB on average in ` +
        `the middle third, ${last.toFixed(1)} in the last, ${(Math.max(...sizes) / 1e6).toFixed(1)} ` +
        `at most, ${(bytesOnDisk(dir) / 1e6).toFixed(1)} compacted`,
    );
    expect(last / middle).toBeLessThan(1.3);
  });
});
