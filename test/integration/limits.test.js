// Input past a limit is refused within caps on memory and time. Below, cost follows the job's size.

import { describe, expect, test } from 'vitest';
import { scratchDirectory } from '../support/fixtures.js';
import { Actor, limitedTo } from './harness/actor.js';
import { JOBS, LIMITS } from './harness/limit-tasks.js';
import { report, SOAK } from './harness/settings.js';

const tasks = 'limit-tasks.js';
/** 1.5 GB of data, and a minute of processor time. macOS has no cap on memory. */
const CAPS = process.platform === 'linux' ? ['-d 1500000', '-t 60'] : ['-t 60'];
/** For ten times the job: room for a logarithm and for caches, but far short of a square. */
const MOST_GROWTH = 25;

describe('limits', () => {
  test('what is within one is accepted', async () => {
    const actor = new Actor({ tasks });
    for (const [name, { at }] of Object.entries(LIMITS)) {
      expect.soft(await actor.run('tryLimit', scratchDirectory(), name, at), name).toBeUndefined();
    }
  });

  test('what is past one gives LIMIT under caps on memory and time, and writes nothing', async () => {
    const actor = new Actor({ tasks, wrapper: limitedTo(...CAPS) });
    for (const [name, { at, past = at + 1, farPast = at * 10 }] of Object.entries(LIMITS)) {
      for (const size of [past, farPast]) {
        const refusal = await actor.run('tryLimit', scratchDirectory(), name, size);
        expect.soft(refusal, `${size} ${name}`).toMatchObject({ code: 'LIMIT', version: 1 });
        report(`${size} ${name}: refused in ${refusal?.cpuMs.toFixed(1)} ms of processor time`);
      }
    }
  });
});

describe('awkward input', () => {
  async function run(actor, name, size) {
    const { answer, expected, ...cost } = await actor.run('runJob', scratchDirectory(), name, size);
    expect(answer, name).toEqual(expected);
    return cost;
  }

  /** The least of three, each in a process of its own. */
  async function measure(name, size) {
    const costs = [];
    while (costs.length < 3) {
      const actor = new Actor({ tasks, wrapper: limitedTo('-t 120') });
      costs.push(await run(actor, name, size));
      await actor.kill();
    }
    return ['cpuMs', 'megabytes'].map((cost) => Math.min(...costs.map((each) => each[cost])));
  }

  test('gives the right answers', async () => {
    const actor = new Actor({ tasks });
    for (const [name, { size }] of Object.entries(JOBS)) await run(actor, name, size / 20);
  });

  if (!SOAK) return;
  test.for(Object.keys(JOBS))('costs no more than its share: %s', async (name) => {
    const { size } = JOBS[name];
    const [smallTime, smallMemory] = await measure(name, size / 10);
    const [time, memory] = await measure(name, size);
    report(
      `${name}, ${size / 10} to ${size}: ${smallTime.toFixed(0)} to ${time.toFixed(0)} ms of ` +
        `processor time, ${smallMemory.toFixed(0)} to ${memory.toFixed(0)} MB`,
    );
    expect(time).toBeLessThan(smallTime * MOST_GROWTH);
    expect(memory).toBeLessThan(Math.max(smallMemory, 2) * MOST_GROWTH);
  });
});
