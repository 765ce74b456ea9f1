// The scheduler: its rate against Redis, its punctuality, and its cost as it ages and fills.
import { setTimeout as sleep } from 'node:timers/promises';
import { scratch } from '../cache.js';
import type * as Consumer from '../children/consumer.js';
import type { Durability } from '../engines/engine.js';
import { connect, startRedis } from '../engines/redis.js';
import { remote } from '../remote.js';
import type { Row } from '../report/rows.js';
import { Scheduler } from '../rockchuck.js';
import type { Run } from '../run.js';
import { percentile, secondsOf, settle, sum, typical, warmMedian } from '../timing.js';

const ITEMS_PER_ROUND = { relaxed: 10_000, full: 1000 };
const SECONDS = 1.5;
const RACE_SECONDS = 8;
const TIMED_ITEMS = 500;
const MILLION = 1_000_000;

const itemsOf = (length: number): unknown[] => Array.from({ length }, (_, wake) => ({ wake }));

function scheduleAll(jobs: Scheduler, items: unknown[], at: number): void {
  for (const item of items) jobs.schedule(item, at);
}

/** Processes that take all the items which `fill` puts in a queue. */
async function startCrew(
  source: Consumer.Source,
  processes: number,
  fill: (items: unknown[]) => unknown,
) {
  const consumers = Array.from({ length: processes }, () => remote<typeof Consumer>('consumer'));
  await Promise.all(consumers.map((consumer) => consumer.call('open', source)));
  return {
    async rateFor(items: unknown[]): Promise<number> {
      await fill(items);
      let taken = 0;
      const seconds = await secondsOf(async () => {
        taken = sum(await Promise.all(consumers.map((consumer) => consumer.call('drain'))));
      });
      if (taken !== items.length)
        throw new Error(`${items.length} items were scheduled and ${taken} taken`);
      return taken / seconds;
    },
    async [Symbol.asyncDispose]() {
      await Promise.all(consumers.map((consumer) => consumer[Symbol.asyncDispose]()));
    },
  };
}

/** The two take turns, so that a change in the disk's speed reaches both. */
async function rateRow(durability: Durability, processes: number): Promise<Row> {
  const work = `${processes === 1 ? '1 consumer' : `${processes} consumers`}, ${durability}`;
  const items = itemsOf(ITEMS_PER_ROUND[durability]);
  await using server = await startRedis(durability);
  using queue = await connect(server.port);
  await using theirs = await startCrew({ port: server.port }, processes, (all) =>
    queue.scheduleAll(all, Date.now()),
  );
  const dir = scratch();
  using jobs = Scheduler.open(dir, { durability });
  await using ours = await startCrew({ dir, durability }, processes, (all) =>
    scheduleAll(jobs, all, Date.now()),
  );
  const redis: number[] = [];
  const value = await typical(RACE_SECONDS, async () => {
    redis.push(await theirs.rateFor(items));
    return await ours.rateFor(items);
  });
  return {
    work,
    unit: 'items/s',
    value,
    others: { Redis: warmMedian(redis) },
    target: durability === 'full' && processes > 1 ? undefined : { times: 2 },
  };
}

/** Each item is scheduled by another process shortly before it is due, while the consumer sleeps. */
async function latenessRow(durability: Durability): Promise<Row> {
  const dir = scratch();
  using jobs = Scheduler.open(dir, { durability });
  await using consumer = remote<typeof Consumer>('consumer');
  await consumer.call('open', { dir, durability });
  const lateness = consumer.call('lateness', TIMED_ITEMS);
  for (const item of itemsOf(TIMED_ITEMS)) {
    await sleep(5);
    jobs.schedule(item, Date.now() + 23);
  }
  const work = `delivery after the due time, p99, ${durability}`;
  return { work, unit: 'µs', value: percentile(await lateness, 99), target: { bound: 5000 } };
}

export async function scheduler(run: Run): Promise<void> {
  const rows: Row[] = [];
  for (const durability of ['relaxed', 'full'] as const) {
    rows.push(
      await rateRow(durability, 1),
      await rateRow(durability, 2),
      await latenessRow(durability),
    );
  }
  run.table('One item per claim', rows);
}

export async function backlog(run: Run): Promise<void> {
  const openRelaxed = (): Scheduler => Scheduler.open(scratch(), { durability: 'relaxed' });
  const items = itemsOf(ITEMS_PER_ROUND.relaxed);
  const tomorrow = Date.now() + 86_400_000;
  const passThrough = async (jobs: Scheduler): Promise<number> => {
    const seconds = await secondsOf(() => {
      scheduleAll(jobs, items, Date.now());
      return jobs.each(() => {});
    });
    return (seconds * 1e6) / items.length;
  };
  const cost = async (jobs: Scheduler): Promise<number> => {
    await settle();
    return typical(SECONDS, () => passThrough(jobs));
  };
  const fresh = await typical(SECONDS, async () => {
    using jobs = openRelaxed();
    return await passThrough(jobs);
  });
  const rowOf = (work: string, value: number): Row => ({
    work,
    unit: 'µs',
    value,
    others: { 'a new queue': fresh },
    target: { within: 1.25 },
  });

  using aged = openRelaxed();
  for (let passed = 0; passed < MILLION; passed += items.length) await passThrough(aged);
  const rows = [rowOf('after a million have passed through', await cost(aged))];
  using full = openRelaxed();
  for (let waiting = 0; waiting < MILLION; waiting += items.length)
    scheduleAll(full, items, tomorrow + waiting);
  rows.push(rowOf('with a million waiting', await cost(full)));
  run.table('Scheduling and taking one item, relaxed', rows);
}
