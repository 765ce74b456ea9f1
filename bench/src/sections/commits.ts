// One commit for each document, in both durabilities.
import { closeSync, fdatasyncSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from '../cache.js';
import type * as DurableWriter from '../children/durable-writer.js';
import type * as Writer from '../children/writer.js';
import type { Labelled } from '../corpus/corpus.js';
import { createWriter, rowOf } from '../engines/fts5.js';
import { lucene } from '../engines/lucene.js';
import { corpusOf } from '../indexes.js';
import { remote } from '../remote.js';
import type { Row } from '../report/rows.js';
import { Index } from '../rockchuck.js';
import { mapValues, type Run } from '../run.js';
import { slowDisk } from '../slow-disk.js';
import { latencies, median, now, percentile, perSecond, sum } from '../timing.js';
import { rateOf } from './ingest.js';

const SECONDS = 2;
const IN_FLIGHT = 64;
/** Synced work goes in turns, so that a change in the disk's speed reaches all of it. */
const TURNS = 7;
const TURN_SECONDS = 0.15;
const SLOW_DISK = { writers: 8, flushMicros: 2000, turnSeconds: 0.3 };

function cycle<T>(items: T[]): () => T {
  let next = 0;
  return () => items[next++ % items.length];
}

async function relaxedRows(run: Run): Promise<Row[]> {
  const corpus = await corpusOf(run, 'short');
  const sqlite = await run.peer('commits FTS5', () => {
    const rows = corpus.entries.map(rowOf);
    using writer = createWriter(scratch(), rows[0], false, 'relaxed');
    const micros = latencies(SECONDS, (call) => writer.add(rows[call % rows.length]));
    return { rate: perSecond(micros), tail: percentile(micros, 99.9) };
  });
  const java = await run.peer('commits Lucene', () =>
    lucene.load(scratch(), corpus, { store: false, batch: 1, seconds: SECONDS }),
  );
  using index = Index.open(scratch(), { store: false, durability: 'relaxed' });
  const next = cycle(corpus.entries);
  const micros = latencies(SECONDS, () => index.add(next()));
  return [
    {
      work: 'one writer',
      unit: 'docs/s',
      value: perSecond(micros),
      others: { FTS5: sqlite.rate, Lucene: rateOf(java) },
      target: { times: 15 },
    },
    {
      work: 'one writer, p99.9',
      unit: 'µs',
      value: percentile(micros, 99.9),
      others: { FTS5: sqlite.tail },
      target: { bound: 1000 },
    },
  ];
}

async function totalRate(processes: number): Promise<number> {
  const dir = scratch();
  const writers = Array.from({ length: processes }, () => remote<typeof Writer>('writer'));
  try {
    await Promise.all(writers.map((writer) => writer.call('open', dir)));
    return sum(await Promise.all(writers.map((writer) => writer.call('flatOut', SECONDS))));
  } finally {
    await Promise.all(writers.map((writer) => writer[Symbol.asyncDispose]()));
  }
}

export async function commits(run: Run): Promise<void> {
  const rows = await relaxedRows(run);
  const others = { 'one process': await totalRate(1) };
  rows.push({
    work: 'two writer processes, in total',
    unit: 'docs/s',
    value: await totalRate(2),
    others,
    target: { times: 0.8 },
  });
  run.table('One commit per document, relaxed', rows);
}

/** The rate of `IN_FLIGHT` callers that each add their next document when the last is on disk. */
async function inFlightRate(index: Index, next: () => Labelled): Promise<number> {
  const start = performance.now();
  let added = 0;
  const caller = async (): Promise<void> => {
    for (; performance.now() - start < TURN_SECONDS * 1e3; added++)
      await index.promises.add(next());
  };
  await Promise.all(Array.from({ length: IN_FLIGHT }, caller));
  return (added * 1e3) / (performance.now() - start);
}

/** Single adds share their flushes between processes, and transactions do not. */
async function slowDiskRow(): Promise<Row> {
  const { writers: count, flushMicros, turnSeconds } = SLOW_DISK;
  const [dir, env] = [scratch(), slowDisk(flushMicros)];
  const writers = Array.from({ length: count }, () =>
    remote<typeof DurableWriter>('durable-writer', [], env),
  );
  const rate = async (way: 'add' | 'transaction', crew = writers): Promise<number> => {
    const start = now();
    const added = await Promise.all(crew.map((writer) => writer.call('write', way, turnSeconds)));
    return sum(added) / (now() - start);
  };
  try {
    await Promise.all(writers.map((writer) => writer.call('open', dir)));
    if ((await rate('add', writers.slice(0, 1))) > 1e6 / flushMicros)
      throw new Error('A lone writer outran the slow disk, so its flushes were not delayed');
    const adds: number[] = [];
    const transactions: number[] = [];
    for (let turn = 0; turn < TURNS; turn++) {
      adds.push(await rate('add'));
      transactions.push(await rate('transaction'));
    }
    return {
      work: `${count} writer processes, flushes ${flushMicros / 1000} ms slower`,
      unit: 'docs/s',
      value: median(adds),
      others: { 'a `transaction` each': median(transactions) },
    };
  } finally {
    await Promise.all(writers.map((writer) => writer[Symbol.asyncDispose]()));
  }
}

export async function durable(run: Run): Promise<void> {
  const entries = (await corpusOf(run, 'short')).entries.slice(0, 100_000);
  const [nextEntry, nextRow] = [cycle(entries), cycle(entries.map(rowOf))];
  const file = openSync(join(scratch(), 'appended'), 'a');
  using index = Index.open(scratch());
  using sqlite = createWriter(scratch(), nextRow(), true, 'full');
  const rateOfCalls = (work: () => unknown): number => perSecond(latencies(TURN_SECONDS, work));
  const ways = {
    bare: () =>
      rateOfCalls(() => {
        writeSync(file, nextEntry().fields.body);
        fdatasyncSync(file);
      }),
    single: () => rateOfCalls(() => index.add(nextEntry())),
    inFlight: () => inFlightRate(index, nextEntry),
    sqliteSingle: () => rateOfCalls(() => sqlite.add(nextRow())),
    sqliteBatched: () =>
      IN_FLIGHT * rateOfCalls(() => sqlite.addAll(Array.from({ length: IN_FLIGHT }, nextRow))),
  };
  const turns = mapValues(ways, (): number[] => []);
  for (let turn = 0; turn < TURNS; turn++) {
    for (const [way, rate] of Object.entries(ways)) turns[way].push(await rate());
  }
  closeSync(file);
  const { bare, single, inFlight, sqliteSingle, sqliteBatched } = mapValues(turns, median);
  const [one, many, unit] = [
    'one commit per document',
    `${IN_FLIGHT} adds in flight`,
    'docs/s',
  ] as const;
  run.table('Fully durable, with stored text', [
    {
      work: one,
      unit,
      value: single,
      others: { 'append and fdatasync': bare },
      target: { within: 1.3 },
    },
    { work: one, unit, value: single, others: { FTS5: sqliteSingle } },
    {
      work: many,
      unit,
      value: inFlight,
      others: { 'FTS5, a commit each': sqliteSingle },
      target: { times: 10 },
    },
    {
      work: many,
      unit,
      value: inFlight,
      others: { [`FTS5, batches of ${IN_FLIGHT}`]: sqliteBatched },
    },
    await slowDiskRow(),
  ]);
}
