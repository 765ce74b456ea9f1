// Durable writer processes on a disk whose flushes are slow, so that they queue and share them.

import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { randomSource } from '../support/corpus.js';
import { open, scratchDirectory } from '../support/fixtures.js';
import { wasKilled } from './harness/actor.js';
import { CAN_INJECT, FaultyActor } from './harness/faults.js';
import { report, SEED, SOAK, seeded } from './harness/settings.js';

function slowWriter() {
  const actor = new FaultyActor({ tasks: 'counter-tasks.js' });
  actor.plan('delay', { kinds: ['sync'], code: 2000 });
  return actor;
}

/** Each writer's documents must be its first so many, once each and in order. Gives their number. */
function countOf(index, writer) {
  const { hits } = index.page(`writer:${writer}`, { order: 'oldest', limit: Infinity });
  expect(hits.map(({ fields }) => fields.serial)).toEqual(hits.map((_, i) => i));
  return hits.length;
}

seeded('shared flushes', () => {
  test.skipIf(!CAN_INJECT)('eight writers make far fewer flushes than commits', async () => {
    const dir = scratchDirectory();
    const actors = Array.from({ length: 8 }, slowWriter);
    await Promise.all(actors.map((actor) => actor.run('open', dir)));
    await Promise.all(actors.map((actor, writer) => actor.run('count', writer, 100)));
    const index = open(dir);
    for (const writer of actors.keys()) expect(countOf(index, writer)).toBe(100);
    expect(actors.reduce((flushes, { calls }) => flushes + calls, 0)).toBeLessThan(700);
  });

  test.skipIf(!CAN_INJECT)("a killed writer's commit is there at its death, or never", async () => {
    const dir = scratchDirectory();
    const index = open(dir);
    const random = randomSource(SEED);
    const start = async (writer) => {
      const actor = slowWriter();
      await actor.run('open', dir);
      return { actor, writer, ended: wasKilled(actor.run('count', writer, 1e9)) };
    };
    const crew = await Promise.all([0, 1, 2, 3].map(start));
    const atDeath = new Map();
    const kills = SOAK ? 500 : 15;
    for (let kill = 0; kill < kills + crew.length; kill++) {
      await sleep(random() * 20);
      const { actor, writer, ended } = crew[kill % crew.length];
      await actor.kill();
      expect(await ended).toBe(true);
      atDeath.set(writer, countOf(index, writer));
      if (kill < kills) crew[kill % crew.length] = await start(crew.length + kill);
    }
    index.setMeta('next', 'write');
    index.close();
    const reopened = open(dir);
    for (const [writer, count] of atDeath) expect(countOf(reopened, writer)).toBe(count);
    expect(reopened.size).toBeGreaterThan(kills);
    report(`kills among shared flushes: ${atDeath.size}`);
  });
});
