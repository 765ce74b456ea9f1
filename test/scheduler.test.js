import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Scheduler } from 'rockchuck/scheduler';
import { describe, expect, onTestFinished, test } from 'vitest';
import { randomSource } from './support/corpus.js';
import { coded, indexOf, outputOf, scratchDirectory, startScript } from './support/fixtures.js';

const MONTHS = 200 * 86_400_000;

function openJobs(options, dir = scratchDirectory()) {
  const jobs = Scheduler.open(dir, { durability: 'relaxed', ...options });
  onTestFinished(() => jobs.close());
  return jobs;
}

async function drain(jobs) {
  const items = [];
  await jobs.each((item) => items.push(item));
  return items;
}

function fail() {
  throw new SyntaxError();
}

/** Leaves the earliest item claimed by a process that has died, and waits out its lease. */
async function abandonOne(jobs) {
  const source = `await Scheduler.open(dir, { leaseMs: 20 }).each(() => process.kill(process.pid, 9))`;
  await startScript(jobs.path, source).exit;
  await sleep(25);
}

describe('items', () => {
  test('are handed out when due, earliest first, and in turn at one time', async () => {
    const jobs = openJobs();
    const later = new Date(Date.now() + MONTHS);
    const id = jobs.schedule('later', later);
    const due = [null, { a: [1, 'é\ud800'] }, 'same', 'same', 0, false];
    for (const item of due.slice(1)) jobs.schedule(item, 5);
    jobs.schedule(due[0], new Date(-1));
    expect(jobs.size).toBe(7);
    expect(await drain(jobs)).toEqual(due);
    expect([...jobs.items()]).toEqual([{ id, item: 'later', at: later }]);
  });

  test.each([
    [undefined, 0, TypeError],
    [() => {}, 0, TypeError],
    [{ count: 1n }, 0, TypeError],
    [{ ratio: Number.NaN }, 0, TypeError],
    [[undefined], 0, TypeError],
    [{ seen: new Set([1]) }, 0, TypeError],
    ['a', '2030-01-01', TypeError],
    ['a', new Date('?'), RangeError],
    ['a', Infinity, RangeError],
  ])('%o at %o is refused', (item, at, type) => {
    const jobs = openJobs();
    expect(() => jobs.schedule(item, at)).toThrow(type);
    expect(jobs.size).toBe(0);
  });

  test('return at their time when the handler throws, and keep their id', async () => {
    const jobs = openJobs();
    const id = jobs.schedule('a', 5);
    for (let i = 0; i < 2; i++) await expect(jobs.each(fail)).rejects.toThrow(SyntaxError);
    expect([...jobs.items()]).toEqual([{ id, item: 'a', at: new Date(5) }]);
    for (let other = id + 1; other < id + 6; other++) expect(jobs.cancel(other)).toBe(false);
    expect([jobs.cancel(id), jobs.cancel(id), jobs.size]).toEqual([true, false, 0]);
  });

  test('make way for the rest with retryAfterMs', async () => {
    const jobs = openJobs();
    for (const item of ['bad', 'good']) jobs.schedule(item, 0);
    const start = Date.now();
    await expect(jobs.each(fail, { retryAfterMs: MONTHS })).rejects.toThrow(SyntaxError);
    expect(await drain(jobs)).toEqual(['good']);
    expect(jobs.items().next().value.at.getTime()).toBeGreaterThanOrEqual(start + MONTHS);
  });

  test('stay dropped after a reset, even if their handler then throws', async () => {
    const jobs = openJobs();
    const id = jobs.schedule('a', 0);
    jobs.schedule('b', 0);
    const resetting = () => {
      expect(jobs.cancel(id)).toBe(false);
      jobs.reset();
      fail();
    };
    await expect(jobs.each(resetting)).rejects.toThrow(SyntaxError);
    expect(jobs.size).toBe(0);
  });

  test('are not kept in the directory of a search index', () => {
    expect(() => Scheduler.open(indexOf(['mail']).path)).toThrow(coded('MISMATCH'));
  });
});

describe('a lease', () => {
  test('is renewed while the handler runs', async () => {
    const jobs = openJobs({ leaseMs: 150 });
    jobs.schedule('a', 0);
    await jobs.each(async () => {
      await sleep(400);
      expect([jobs.size, jobs.recover()]).toEqual([0, 0]);
    });
    await sleep(160);
    expect([...jobs.abandoned()]).toEqual([]);
  });

  test('ends after a crash, and the item can be recovered or cancelled', async () => {
    const jobs = openJobs();
    const id = jobs.schedule('a', 5);
    const expected = [{ id, item: 'a', at: new Date(5) }];
    await abandonOne(jobs);
    expect([[...jobs.abandoned()], await drain(jobs)]).toEqual([expected, []]);
    expect([jobs.recover(), jobs.recover(), [...jobs.items()]]).toEqual([1, 0, expected]);
    await abandonOne(jobs);
    expect([jobs.cancel(id), jobs.recover()]).toEqual([true, 0]);
  });

  test('that a blocked handler outlives lets the item run again', async () => {
    const jobs = openJobs({ leaseMs: 5 });
    jobs.schedule('a', 0);
    let runs = 0;
    await jobs.each(() => {
      if (++runs > 1) return;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
      jobs.recover();
    });
    expect([runs, jobs.size]).toEqual([2, 0]);
  });
});

describe('a blocking consumer', () => {
  test('wakes for an earlier item from another process, never early, and lets its process end', async () => {
    const jobs = openJobs();
    jobs.schedule('later', Date.now() + MONTHS);
    const consumer = startScript(
      jobs.path,
      `const stop = new AbortController();
       const done = Scheduler.open(dir).each((item, at) => {
         console.log(item, Date.now() >= at);
         stop.abort();
       }, { blocking: true, signal: stop.signal });
       console.log('waiting');
       await done;`,
    );
    await consumer.line();
    jobs.schedule('soon', Date.now() + 50);
    expect(await outputOf(consumer)).toEqual(['waiting', 'soon true']);
  });

  test('lets timers run although its handler never waits', async () => {
    const jobs = openJobs();
    jobs.schedule('again', 0);
    const signal = AbortSignal.timeout(20);
    await jobs.each((item) => jobs.schedule(item, 0), { blocking: true, signal });
    expect(jobs.size).toBe(1);
  });

  test('ends on close, which still records a running handler', async () => {
    const jobs = openJobs({ leaseMs: 50 });
    for (const item of ['a', 'b']) jobs.schedule(item, 0);
    const idle = openJobs();
    const consumers = [jobs, idle].map((each) => each.each(() => sleep(10), { blocking: true }));
    jobs.close();
    idle.close();
    await Promise.all(consumers);
    expect(() => jobs.size).toThrow(coded('CLOSED'));
    await sleep(60);
    const reopened = openJobs({}, jobs.path);
    expect([reopened.recover(), await drain(reopened)]).toEqual([0, ['b']]);
  });
});

test.each([0, 15])('consumers account for every item through %i random kills', async (kills) => {
  const jobs = openJobs();
  const log = join(scratchDirectory(), 'handled');
  const source = `
    import { appendFileSync } from 'node:fs';
    const jobs = Scheduler.open(dir, { leaseMs: ${kills ? 300 : 30_000}, durability: 'relaxed' });
    console.log('ready');
    await jobs.each(async (item) => {
      if (item % 8 === 0) await new Promise((resolve) => setTimeout(resolve, 1));
      appendFileSync(${JSON.stringify(log)}, item + '\\n');
    }, { blocking: true });`;
  const consumers = [1, 2, 3].map(() => startScript(jobs.path, source));
  const random = randomSource(1);
  let scheduled = 0;
  for (let round = 0; round < 15; round++) {
    const victim = Math.floor(random() * consumers.length);
    if (round < kills) await consumers[victim].line();
    for (let i = 0; i < 300; i++) jobs.schedule(scheduled++, Date.now() + random() * 5);
    await sleep(random() * 10);
    if (round >= kills) continue;
    consumers[victim].child.kill('SIGKILL');
    consumers[victim] = startScript(jobs.path, source);
  }

  const handled = () =>
    readFileSync(log, { encoding: 'utf8', flag: 'a+' }).split('\n').slice(0, -1);
  let recovered = 0;
  const recoverAndCount = () => {
    recovered += jobs.recover();
    return new Set(handled()).size;
  };
  await expect.poll(recoverAndCount, { timeout: 30_000 }).toBe(scheduled);
  // Only a recovered item may have run twice.
  expect(handled().length - scheduled).toBeLessThanOrEqual(recovered);
  if (kills === 0) expect(recovered).toBe(0);
});

test.each([
  ['its handler throws', `jobs.schedule('poison', 0);`],
  ['nothing is due', ''],
  ['it is closed', 'jobs.close();'],
])('a loop around each lets timers fire when %s', async (_, setUp) => {
  const source = `
    const jobs = Scheduler.open(dir, { durability: 'relaxed' });
    ${setUp}
    let hasFired = false;
    setTimeout(() => { hasFired = true; }, 1);
    for (let i = 0; i < 20_000 && !hasFired; i++) {
      await jobs.each(() => { throw new Error('No'); }).catch(() => {});
    }
    console.log(hasFired);`;
  expect(await outputOf(startScript(scratchDirectory(), source))).toEqual(['true']);
});
