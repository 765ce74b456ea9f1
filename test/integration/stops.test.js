// A stopped process holds up other writers until their timeout, and nobody else.

import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { randomSource } from '../support/corpus.js';
import { coded } from '../support/fixtures.js';
import { Actor } from './harness/actor.js';
import { CAN_INJECT, FaultyActor } from './harness/faults.js';
import { LIVES, Life } from './harness/lives.js';
import { during, percentiles, positions, report, SEED, SOAK, seeded } from './harness/settings.js';
import { Ledger, Story } from './harness/story.js';

const TIMEOUT_MS = 10;

function isStopped({ pid }) {
  return /^State:\sT/m.test(readFileSync(`/proc/${pid}/status`, 'latin1'));
}

/** What a living handle finds while another process is stopped. */
class Bystander {
  stops = 0;
  readTimes = [];
  busyTimes = [];

  /** A read that waited for the stopped process would never return. */
  async observe(ledger, index) {
    this.stops++;
    let start = performance.now();
    index.search('the', { limit: 10 });
    this.readTimes.push(performance.now() - start);
    ledger.check(index);
    const newcomer = ledger.open({ readOnly: true, lockTimeoutMs: 0 });
    ledger.check(newcomer);
    newcomer.close();
    expect(await index.promises.count('absent')).toBe(0);
    start = performance.now();
    try {
      ledger.write(index);
    } catch (error) {
      expect(error).toEqual(coded('BUSY', /stopped process/));
      this.busyTimes.push(performance.now() - start);
      expect(this.busyTimes.at(-1)).toBeGreaterThanOrEqual(TIMEOUT_MS);
    }
  }

  report(name) {
    report(`${name}: ${this.stops} stops; reads ${percentiles(this.readTimes)}`);
    if (this.busyTimes.length > 0) {
      report(`  BUSY, with a timeout of ${TIMEOUT_MS} ms: ${percentiles(this.busyTimes)}`);
    }
  }
}

seeded('SIGSTOP', () => {
  test.skipIf(process.platform !== 'linux')('at random', async () => {
    const random = randomSource(SEED);
    const story = Story.random(SEED, SOAK ? 1500 : 300);
    const bystander = new Bystander();
    const crew = ['writer', 'merger', 'reader', 'opener'].map((role) => [role, new Actor()]);
    while (bystander.stops < (SOAK ? 1000 : 20) || bystander.busyTimes.length === 0) {
      const ledger = new Ledger(story);
      const index = ledger.open({ lockTimeoutMs: TIMEOUT_MS });
      let isOver = false;
      const work = Promise.all(
        crew.map(async ([role, actor]) => {
          await actor.join(ledger);
          for (const task of ['open', role, 'close']) await actor.run(task);
        }),
      ).finally(() => {
        isOver = true;
      });
      const meddle = async () => {
        for (; !isOver; await sleep(random() * 8)) {
          const [, actor] = crew[Math.floor(random() * crew.length)];
          actor.signal('SIGSTOP');
          while (!isStopped(actor)) await sleep(0);
          await bystander.observe(ledger, index);
          actor.signal('SIGCONT');
        }
      };
      await Promise.all([work, meddle()]).finally(() => index.close());
      await ledger.audit();
    }
    bystander.report('at random');
  });

  describe.skipIf(!CAN_INJECT)('at each call', () => {
    test.for(Object.keys(LIVES))('%s', async (name) => {
      const life = await Life.named(name);
      const bystander = new Bystander();
      const actor = new FaultyActor();
      // The bystander's commits would upset a life that takes itself for the only writer.
      const tasks = life.tasks.map((task) => (/^(writeAlone|\d)$/.test(task) ? 'write' : task));
      for (const call of positions(await life.countCalls({ hasCompany: true }), 5)) {
        const ledger = life.begin();
        const index = ledger.open({ lockTimeoutMs: TIMEOUT_MS });
        actor.plan('stop', { first: call, last: call });
        let isOver = false;
        const work = life.live(actor, ledger, tasks).finally(() => {
          isOver = true;
        });
        const meddle = async () => {
          while (!isOver && !isStopped(actor)) await sleep(1);
          if (isOver) return;
          await bystander.observe(ledger, index);
          actor.signal('SIGCONT');
        };
        await during(`At call ${call}`, async () => {
          await Promise.all([work, meddle()]).finally(() => index.close());
          await ledger.audit();
        });
      }
      expect(bystander.stops).toBeGreaterThan(0);
      bystander.report(name);
    });
  });

  test('of a reader keeps its snapshot whole, and makes only compact wait', async () => {
    const life = await Life.named('merging');
    const ledger = life.begin();
    const reader = new Actor();
    await life.live(reader, ledger, ['open', 'holdSnapshot']);
    reader.signal('SIGSTOP');
    const index = ledger.open({ lockTimeoutMs: 100 });
    while (ledger.write(index));
    await expect(index.compact()).rejects.toEqual(coded('BUSY', /reading old files/));
    index.close();
    reader.signal('SIGCONT');
    await reader.run('leaveSnapshot');
    await ledger.audit();
  });
});
