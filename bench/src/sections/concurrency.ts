// What one process's writes cost a reader, and how soon they reach a watcher.
import { setTimeout as sleep } from 'node:timers/promises';
import { scratch } from '../cache.js';
import type * as Watcher from '../children/watcher.js';
import type * as Writer from '../children/writer.js';
import { typed } from '../corpus/queries.js';
import { rockchuck } from '../engines/rockchuck.js';
import { classesOf, copyOf, corpusOf, loaded } from '../indexes.js';
import { remote } from '../remote.js';
import type { Row } from '../report/rows.js';
import { Index } from '../rockchuck.js';
import type { Run } from '../run.js';
import { latencies, now, percentile } from '../timing.js';

const WRITE_RATE = 20_000;
/** Long enough for two seals, and leaves the live segment about half full. */
const WRITE_SECONDS = 4;
const WATCHED = 1000;
const IDLE_SECONDS = 5;

async function readerRows(run: Run): Promise<Row[]> {
  const dir = copyOf((await loaded(run, rockchuck, 'short')).dir);
  const queries = (await classesOf(run, 'short')).filter(({ count }) => !count).flatMap(typed);
  await using writer = remote<typeof Writer>('writer');
  await writer.call('open', dir);
  using index = Index.open(dir);
  const read = (seconds: number): number[] =>
    latencies(seconds, (call) => index.search(queries[call % queries.length], { limit: 10 }));
  read(0.5);
  const writing = writer.call('paced', WRITE_RATE, WRITE_SECONDS);
  const beside = read(WRITE_SECONDS);
  const reached = await writing;
  read(0.5);
  const atRest = read(1.5);
  const rowAt = (percent: number): Row => ({
    work: `reader's p${percent} beside the writer`,
    unit: 'µs',
    value: percentile(beside, percent),
    others: { 'at rest': percentile(atRest, percent) },
  });
  return [
    rowAt(50),
    { ...rowAt(99), target: { within: 2 } },
    {
      work: "the writer's rate",
      unit: 'docs/s',
      value: reached,
      others: { asked: WRITE_RATE },
      target: { times: 0.99 },
    },
  ];
}

async function watcherRows(run: Run): Promise<Row[]> {
  const { entries } = await corpusOf(run, 'short');
  using index = Index.open(scratch(), { durability: 'relaxed' });
  await using watcher = remote<typeof Watcher>('watcher');
  await watcher.call('watch', index.path, '~watched', WATCHED);
  const sent: number[] = [];
  for (const { fields } of entries.slice(0, WATCHED)) {
    await sleep(2);
    sent.push(now());
    index.add({ fields, labels: ['watched'] });
  }
  const micros = (await watcher.call('arrivals')).map((time, i) => (time - sent[i]) * 1e6);
  const work = 'from calling `add` to `watch` in another process';
  return [
    { work: `${work}, p50`, unit: 'µs', value: percentile(micros, 50) },
    { work: `${work}, p99`, unit: 'µs', value: percentile(micros, 99), target: { bound: 2000 } },
    {
      work: "an idle watcher's CPU",
      unit: '%',
      value: await watcher.call('idleCpu', IDLE_SECONDS),
      target: { bound: 0.1 },
    },
  ];
}

export async function concurrency(run: Run): Promise<void> {
  run.table(
    'Newest 10 of all nine kinds, while another process commits 20,000 documents a second',
    await readerRows(run),
  );
}

export async function watch(run: Run): Promise<void> {
  run.table('Watching, with relaxed commits', await watcherRows(run));
}
