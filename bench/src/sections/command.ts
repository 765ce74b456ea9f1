// The `rockchuck` command: how fast it imports, in how much memory, and how soon it answers.
import { execFile } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { benchDir, scratch } from '../cache.js';
import type { CorpusName } from '../corpus/sources.js';
import { textsPath, writeLines } from '../corpus/texts.js';
import { BULK_BATCH, timeLoad } from '../engines/engine.js';
import { corpusOf } from '../indexes.js';
import type { Row } from '../report/rows.js';
import { Index } from '../rockchuck.js';
import type { Run } from '../run.js';
import { median, secondsOf } from '../timing.js';
import { samplesDuring } from './footprint.js';

const COMMAND = join(benchDir, '../dist/cli/main.js');
const IMPORTS = 5;
const SEARCHES = 21;

const node = (...args: string[]) => promisify(execFile)(process.execPath, args);

async function importRows(run: Run, dir: string): Promise<Row[]> {
  const entries = (await corpusOf(run, 'short')).entries.map(({ fields }) => ({ fields }));
  const file = await textsPath('short');
  const table = join(scratch(), 'short.csv');
  const cells = ['body', ...entries.map(({ fields }) => String(fields.body))];
  await writeLines(table, cells, (cell) => `"${cell.replaceAll('"', '""')}"`);
  const direct: number[] = [];
  const tabled: number[] = [];
  const imported: number[] = [];
  for (let i = 0; i < IMPORTS; i++) {
    rmSync(dir, { recursive: true });
    direct.push(
      timeLoad(entries, { store: true, batch: BULK_BATCH }, () => Index.open(dir)).seconds,
    );
    rmSync(dir, { recursive: true });
    tabled.push(await secondsOf(() => node(COMMAND, 'import', dir, table)));
    rmSync(dir, { recursive: true });
    imported.push(await secondsOf(() => node(COMMAND, 'import', dir, file)));
  }
  const rate = (seconds: number[]): number => entries.length / median(seconds);
  return [
    {
      work: 'import JSON Lines, start-up included',
      unit: 'docs/s',
      value: rate(imported),
      others: { addAll: rate(direct) },
      target: { within: 2 },
    },
    {
      work: 'import CSV, start-up included',
      unit: 'docs/s',
      value: rate(tabled),
      others: { 'JSON Lines': rate(imported) },
      target: { within: 2 },
    },
  ];
}

async function startRow(dir: string): Promise<Row> {
  const extra: number[] = [];
  for (let i = 0; i < SEARCHES; i++) {
    const bare = await secondsOf(() => node('-e', '0'));
    extra.push((await secondsOf(() => node(COMMAND, 'search', dir, 'kernel'))) - bare);
  }
  const work = 'search, beyond the time of a bare node';
  return { work, unit: 'µs', value: median(extra) * 1e6, target: { bound: 30_000 } };
}

export async function importMemoryRow(name: CorpusName): Promise<Row> {
  const running = node(COMMAND, 'import', scratch(), await textsPath(name));
  const value = Math.max(...(await samplesDuring(running.child.pid as number, () => running)));
  return { work: 'private memory of `rockchuck import`, all of Node included', unit: 'MB', value };
}

export async function command(run: Run): Promise<void> {
  const dir = scratch();
  run.table('The command on the short documents', [
    ...(await importRows(run, dir)),
    await startRow(dir),
    await importMemoryRow('short'),
  ]);
}
