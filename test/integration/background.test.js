// Background work has no caller, and its failures must still be seen.

import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { randomEntries } from '../support/corpus.js';
import { note, open, scratchDirectory, startScript } from '../support/fixtures.js';
import { CAN_INJECT, FaultyActor } from './harness/faults.js';
import { SEED } from './harness/settings.js';
import { Ledger, Story } from './harness/story.js';

/** Gives a directory whose only segment has a flipped byte among its documents. */
function damagedIndex() {
  const dir = scratchDirectory();
  const index = open(dir);
  index.addAll(randomEntries(SEED, 400).map(({ fields }) => ({ fields })));
  index.close();
  const path = join(
    dir,
    readdirSync(dir).find((name) => name.endsWith('.seg')),
  );
  const bytes = readFileSync(path);
  bytes[5000] ^= 1;
  writeFileSync(path, bytes);
  return { dir, path };
}

test('damage that a merge meets is warned of once, kept for stats, and merged around', async () => {
  const { dir, path } = damagedIndex();
  const { stderr, code } = await startScript(
    dir,
    `const index = Index.open(dir, { durability: 'relaxed' });
     for (let i = 0; i < 40; i++) index.addAll(Array(9000).fill({ fields: { body: 'a' } }));
     while (index.stats().segments > 6) await new Promise((resolve) => setTimeout(resolve, 50));`,
  ).exit;
  expect(code).toBe(0);
  expect(stderr.match(/RockchuckWarning.*/g)).toEqual([
    expect.stringContaining(`${path} is damaged`),
  ]);
  expect(open(dir, { readOnly: true }).stats().backgroundError).toEqual({
    code: 'CORRUPT',
    message: expect.stringContaining(path),
    time: expect.any(Date),
  });
});

test('a job that ends at once still warns of what failed as it closed', async () => {
  const { dir } = damagedIndex();
  const { stderr } = await startScript(
    dir,
    `for (let i = 0; i < 8; i++) {
       const index = Index.open(dir);
       index.add({ fields: { body: 'a' } });
       index.close();
     }`,
  ).exit;
  expect(stderr).toMatch(/\[CORRUPT\] RockchuckWarning/);
});

test.skipIf(!CAN_INJECT)(
  'a failed seal shows in other processes, until a compaction succeeds',
  async () => {
    const ledger = new Ledger(new Story(SEED, ['call']));
    const actor = new FaultyActor();
    await actor.join(ledger);
    for (const task of ['open', 'write']) await actor.run(task);
    const reader = open(ledger.dir, { readOnly: true });
    expect(reader.stats().backgroundError).toBeUndefined();
    actor.plan('fail', { kinds: ['write'], code: 'ENOSPC' });
    await actor.run('close');
    expect(reader.stats().backgroundError).toMatchObject({
      code: 'IO',
      message: expect.stringContaining('ENOSPC'),
    });
    const writer = open(ledger.dir);
    writer.add(note('a'));
    await writer.compact();
    expect(reader.stats().backgroundError).toBeUndefined();
  },
);

test.skipIf(process.platform !== 'linux')(
  'the addon never asks for another priority, which seccomp filters punish',
  () => {
    const addon = readFileSync(
      new URL('../../build/Release/rockchuck.node', import.meta.url),
      'latin1',
    );
    expect(addon).toContain('\0fdatasync\0');
    expect(addon.match(/\0(nice|setpriority|sched_set\w+|setrlimit\w*)\0/g)).toBeNull();
  },
);
