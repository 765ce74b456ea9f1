// File calls fail, each in turn: once, or from then on until the trouble is put right.

import { describe, expect, test } from 'vitest';
import { CAN_INJECT, FaultyActor } from './harness/faults.js';
import { LIVES, Life } from './harness/lives.js';
import { during, positions, report, SOAK, seeded } from './harness/settings.js';

const TROUBLES = [
  { code: 'ENOSPC', kinds: ['write'], lasts: true, readsGoOn: true },
  { code: 'EIO', kinds: ['sync'], lasts: true, readsGoOn: true },
  { code: 'EMFILE', kinds: ['open'], lasts: true },
  { code: 'EIO', kinds: ['open', 'read', 'write', 'sync', 'name'], lasts: false },
];

const CASES = TROUBLES.flatMap((trouble) =>
  (SOAK ? ['full', 'relaxed'] : ['full']).map((durability) => ({ ...trouble, durability })),
);

describe.skipIf(!CAN_INJECT)('a failing call', () =>
  seeded('gives an IO error that names the cause, and the same handle writes on later', () => {
    test.for(CASES)('$code from $kinds, $durability', async (trouble) => {
      const actor = new FaultyActor();
      let trials = 0;
      let errors = 0;
      for (const name of Object.keys(LIVES)) {
        const life = await Life.named(name, { durability: trouble.durability });
        for (const call of positions(await life.countCalls(trouble), 2)) {
          actor.plan('fail', { ...trouble, first: call, last: trouble.lasts ? undefined : call });
          errors += await during(`${name}, from call ${call}`, () =>
            life.endure(actor, life.begin(), { ...trouble, relieve: () => actor.plan('count') }),
          );
          trials++;
        }
      }
      expect(errors).toBeGreaterThan(0);
      report(`${trouble.code} from ${trouble.kinds}: ${trials} trials, ${errors} told the caller`);
    });
  }),
);
