// What a new process pays: the time to its first answer, and its private memory.
import { existsSync, readFileSync } from 'node:fs';
import { scratch } from '../cache.js';
import type * as Newcomer from '../children/newcomer.js';
import { typed } from '../corpus/queries.js';
import type { CorpusName } from '../corpus/sources.js';
import { BULK_BATCH } from '../engines/engine.js';
import { rockchuck } from '../engines/rockchuck.js';
import { classesOf, loaded, openAsIngested } from '../indexes.js';
import { type Remote, remote } from '../remote.js';
import type { Row } from '../report/rows.js';
import type { Run } from '../run.js';
import { median } from '../timing.js';

const PROCESSES = 9;
const FIRST_QUERY = 'kernel memory';

async function openRow(state: string, dir: string): Promise<Row> {
  const micros: number[] = [];
  for (let i = 0; i < PROCESSES; i++) {
    await using child = remote<typeof Newcomer>('newcomer');
    micros.push(await child.call('openAndSearch', dir, FIRST_QUERY));
  }
  return {
    work: `open and first query, ${state}`,
    unit: 'µs',
    value: median(micros),
    target: { bound: 5000 },
  };
}

export async function closedOpenRow(run: Run, name: CorpusName): Promise<Row> {
  return openRow('cleanly closed', (await loaded(run, rockchuck, name)).dir);
}

export async function open(run: Run): Promise<void> {
  const closed = await closedOpenRow(run, 'short');
  using index = await openAsIngested(run, 'short');
  run.table('A new process on the short documents', [
    closed,
    await openRow('open elsewhere, live segment nearly full', index.path),
  ]);
}

/** A process's anonymous memory in MB, from now until `work` is done. It is 0 once the process ends. */
export async function samplesDuring(pid: number, work: () => Promise<unknown>): Promise<number[]> {
  const samples: number[] = [];
  const sample = (): void => {
    const path = `/proc/${pid}/status`;
    const status = existsSync(path) ? readFileSync(path, 'utf8') : '';
    samples.push((Number(status.match(/RssAnon:\s*(\d+)/)?.[1] ?? 0) * 1024) / 1e6);
  };
  sample();
  const timer = setInterval(sample, 5);
  await work().finally(() => clearInterval(timer));
  sample();
  return samples;
}

/** The most that a new process's anonymous memory rises by during `work`. */
async function peakGrowth(
  work: (child: Remote<typeof Newcomer>) => Promise<unknown>,
): Promise<number> {
  // Left alone, V8 lets short-lived garbage take 32 MB in any busy program.
  await using child = remote<typeof Newcomer>('newcomer', ['--max-semi-space-size=1']);
  await child.call('idle');
  const samples = await samplesDuring(child.pid, () => work(child));
  return Math.max(...samples) - samples[0];
}

export async function readerMemoryRow(run: Run, name: CorpusName): Promise<Row> {
  const { dir } = await loaded(run, rockchuck, name);
  const queries = (await classesOf(run, name)).filter(({ count }) => count).flatMap(typed);
  const value = await peakGrowth(async (child) => {
    await child.call('openAndSearch', dir, FIRST_QUERY);
    await child.call('ask', queries);
  });
  return { work: 'private memory, reader', unit: 'MB', value, target: { bound: 10 } };
}

export async function writerMemoryRow(name: CorpusName, batch: number): Promise<Row> {
  const value = await peakGrowth((child) => child.call('ingest', scratch(), name, batch));
  const work = `private memory, writer with batches of ${batch.toLocaleString('en')}`;
  return { work, unit: 'MB', value, target: { bound: 150 } };
}

export async function memory(run: Run): Promise<void> {
  run.table('Peak growth of a process on the short documents', [
    await readerMemoryRow(run, 'short'),
    await writerMemoryRow('short', 1000),
    await writerMemoryRow('short', BULK_BATCH),
  ]);
}
