// Crews of processes work on one directory and are killed at random moments.

import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { randomSource } from '../support/corpus.js';
import { Actor, canRunUnder, wasKilled } from './harness/actor.js';
import { during, percentiles, report, SEED, SOAK, seeded } from './harness/settings.js';
import { Ledger, Story } from './harness/story.js';

const KILLS = Number(process.env.ROCKCHUCK_KILLS ?? (SOAK ? 10_000 : 24));
const STEPS = SOAK ? 1500 : 400;
const KILLS_PER_STORY = 500;
const CREW = 4;
const ROLES = ['writer', 'writer', 'writer', 'reader', 'reader', 'merger', 'merger', 'opener'];
const LONGEST_LIFE_MS = { 'first opener': 5, threads: 150, other: 15 };
/** Each such child is process 1, so their process and thread ids are all alike. */
const OWN_PID_NAMESPACE = ['unshare', '--map-root-user', '--pid', '--fork', '--kill-child'];

class Campaign {
  /** By role, counting only processes that were still at work. */
  kills = {};
  commits = 0;
  waits = { 'an open handle': [], 'a first opener': [] };

  constructor(seed, wrapper) {
    this.random = randomSource(seed);
    this.wrapper = wrapper;
  }

  get total() {
    return Object.values(this.kills).reduce((sum, count) => sum + count, 0);
  }

  below(bound) {
    return Math.floor(this.random() * bound);
  }

  async recruit(ledger, role, fullShare = 0.3) {
    const actor = new Actor({ wrapper: this.wrapper });
    const durability = this.random() < fullShare ? 'full' : 'relaxed';
    await actor.join(ledger, { durability, readOnly: role === 'reader' && this.random() < 0.5 });
    if (role !== 'first opener') await actor.run('open');
    return { actor, role };
  }

  /** Sets it to work and kills it a moment after it has begun. `next` runs at once after that. */
  async sacrifice({ actor, role }, next) {
    const span = this.below(LONGEST_LIFE_MS[role] ?? LONGEST_LIFE_MS.other);
    const killing = actor.nextWord().then(async () => {
      await sleep(span);
      actor.signal('SIGKILL');
      next?.();
    });
    const [killed] = await Promise.all([wasKilled(actor.run(role.replace('first ', ''))), killing]);
    if (killed) this.kills[role] = (this.kills[role] ?? 0) + 1;
    await actor.kill();
  }

  /** With a survivor, it takes over from the dead. Without, the next opener recovers. */
  async round(ledger, hasSurvivor) {
    const roles = Array.from({ length: CREW }, () => ROLES[this.below(ROLES.length)]);
    if (this.random() < 0.05) roles[0] = 'threads';
    let survivor = hasSurvivor ? ledger.open() : undefined;
    const timeWrite = (by) => {
      const start = performance.now();
      survivor ??= ledger.open();
      if (ledger.write(survivor)) this.waits[by].push(performance.now() - start);
    };
    try {
      // Durable writers share their flushes.
      const fullShare = this.random() < 0.3 ? 1 : undefined;
      const crew = await Promise.all(roles.map((role) => this.recruit(ledger, role, fullShare)));
      const takeOver = survivor && (() => timeWrite('an open handle'));
      await Promise.all(crew.map((member) => this.sacrifice(member, takeOver)));
      if (!survivor) {
        await this.killFirstOpeners(ledger);
        timeWrite('a first opener');
      }
      ledger.check(survivor);
      await survivor.verify();
    } finally {
      survivor?.close();
    }
  }

  async killFirstOpeners(ledger) {
    for (let left = this.below(3); left > 0; left--) {
      await this.sacrifice(await this.recruit(ledger, 'first opener'));
    }
  }

  async play(story, untilKills) {
    const ledger = new Ledger(story);
    await this.killFirstOpeners(ledger);
    await ledger.audit();
    while (ledger.floor < STEPS * 0.9 && this.total < untilKills) {
      await this.round(ledger, this.random() < 0.5);
    }
    await ledger.audit();
    this.commits += ledger.floor;
    rmSync(ledger.dir, { recursive: true });
  }
}

async function killAtRandom(seed, kills, wrapper) {
  const campaign = new Campaign(seed, wrapper);
  for (let number = 0; campaign.total < kills; number++) {
    const story = Story.random(seed + number, STEPS);
    const until = Math.min(kills, campaign.total + KILLS_PER_STORY);
    await during(`Story ${number}`, async () => {
      while (campaign.total < until) await campaign.play(story, until);
    });
    report(`${campaign.total} kills in ${campaign.commits} commits`);
  }
  expect(campaign.commits).toBeGreaterThan(kills);
  report(`kills by role: ${JSON.stringify(campaign.kills)}`);
  for (const [by, waits] of Object.entries(campaign.waits)) {
    if (waits.length === 0) continue;
    const late = waits.filter((wait) => wait > 250).length;
    report(`next write by ${by}: ${percentiles(waits)}; ${late} over 250 ms`);
  }
}

seeded('random kills', () => {
  test('lose no acknowledged write, show no part of a commit and wedge nobody', () =>
    killAtRandom(SEED, KILLS));

  test.skipIf(!canRunUnder(OWN_PID_NAMESPACE))('are as harmless across PID namespaces', () =>
    killAtRandom(SEED + 1000, Math.max(8, KILLS / 20), OWN_PID_NAMESPACE),
  );
});
