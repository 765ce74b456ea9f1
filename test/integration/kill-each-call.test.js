// A process is killed at its first file or lock call, another at its second, and so on.

import { readdirSync } from 'node:fs';
import { Index } from 'rockchuck';
import { describe, expect, test } from 'vitest';
import { Actor, wasKilled } from './harness/actor.js';
import { CAN_INJECT, FaultyActor } from './harness/faults.js';
import { LIVES, Life } from './harness/lives.js';
import { during, positions, report, SOAK, seeded } from './harness/settings.js';
import { look } from './harness/steps.js';

/** A backup that was cut off may be refused, but must never pass for a whole one. */
function checkBackup(life, ledger) {
  if (!Index.exists(life.backupDir)) return;
  try {
    const backup = Index.open(life.backupDir);
    const sight = look(backup);
    backup.close();
    expect(sight.version).toBeGreaterThan(life.start);
    ledger.witness(sight);
  } catch (error) {
    if (error.code !== 'CORRUPT') throw error;
  }
}

async function killAt(life, action, call, hasCompany) {
  const ledger = life.begin();
  const company = hasCompany ? ledger.open() : undefined;
  try {
    const actor = new FaultyActor();
    actor.plan(action, { first: call });
    const killed = await wasKilled(life.live(actor, ledger));
    await actor.kill();
    await during(`${action} call ${call} (${actor.spoiled})`, async () => {
      await ledger.audit(company);
      expect(readdirSync(ledger.dir).map((name) => name.split('.').pop())).toSatisfy(
        (kinds) => kinds.sort().join() === 'lock,manifest,seg',
      );
      checkBackup(life, ledger);
    });
    return killed;
  } finally {
    company?.close();
  }
}

const CASES = Object.keys(LIVES).flatMap((name) => [
  [name, 'alone', false],
  [name, 'beside an open handle', true],
]);

describe.skipIf(!CAN_INJECT)('a kill at each call', () =>
  seeded('leaves every acknowledged commit and no stray file', () => {
    test.for(CASES)('%s, %s', async ([name, where, hasCompany]) => {
      const life = await Life.named(name);
      const calls = await life.countCalls({ hasCompany });
      let kills = 0;
      for (const call of positions(calls, 3)) {
        const actions = SOAK ? ['kill before', 'kill after'] : ['kill before'];
        for (const action of actions) kills += await killAt(life, action, call, hasCompany);
      }
      expect(kills).toBeGreaterThan(0);
      report(`${name}, ${where}: ${kills} kills at ${calls} calls`);
    });

    test("reclaiming, while a reader's snapshot holds the old files", async () => {
      const life = await Life.named('merging');
      const reader = new Actor();
      const calls = 24;
      for (const call of positions(calls, 4)) {
        const ledger = life.begin();
        await life.live(reader, ledger, ['open', 'holdSnapshot']);
        const merger = new FaultyActor();
        await life.live(merger, ledger, ['open']);
        merger.plan('kill after', { kinds: ['rwlock'], first: call });
        expect(await wasKilled(merger.run('compact'))).toBe(true);
        await reader.run('leaveSnapshot');
        const heir = ledger.open({ lockTimeoutMs: 5000 });
        await during(`After call ${call} (${merger.spoiled})`, () =>
          ledger.audit(heir).finally(() => heir.close()),
        );
        await reader.run('close');
      }
      report(`reclaiming under a snapshot: ${calls} kills`);
    });
  }),
);
