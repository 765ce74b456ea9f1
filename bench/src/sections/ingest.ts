// Bulk loads, and the bytes that they leave.
import { rmSync } from 'node:fs';
import { bytesUnder, scratch } from '../cache.js';
import type { CorpusName } from '../corpus/sources.js';
import { BULK_BATCH, type Engine, type Load } from '../engines/engine.js';
import { luceneDeflate } from '../engines/lucene.js';
import { compacted, corpusOf, loaded } from '../indexes.js';
import type { Row } from '../report/rows.js';
import { figures, type Race, type Run } from '../run.js';
import { median, sum } from '../timing.js';

const LOADS = 3;
/** An engine that has spent this long loading does not start another round. */
const SECONDS = 4;

export const rateOf = ({ documents, seconds }: Load): number => documents / seconds;

/** Each engine's median load. */
export function raceLoads(
  run: Run,
  name: CorpusName,
  store: boolean,
  batch: number,
): Promise<Race<Load>> {
  const key = `${name} load ${store} ${batch}`;
  const measure = async (engine: Engine): Promise<Load> => {
    const loads: Load[] = batch === BULK_BATCH ? [await loaded(run, engine, name, store)] : [];
    while (loads.length < LOADS && sum(loads.map(({ seconds }) => seconds)) < SECONDS) {
      const dir = scratch();
      loads.push(await engine.load(dir, await corpusOf(run, name), { store, batch }));
      rmSync(dir, { recursive: true });
    }
    const middle = median(loads.map(({ seconds }) => seconds));
    return loads.find(({ seconds }) => seconds === middle) as Load;
  };
  return run.once(key, () => run.race(key, measure));
}

export async function loadRows(
  run: Run,
  name: CorpusName,
  store: boolean,
  batch: number,
  times?: number,
): Promise<Row[]> {
  const work = `batches of ${batch.toLocaleString('en')}${store ? ', stored text' : ''}`;
  if (!run.wants(work)) return [];
  const race = await raceLoads(run, name, store, batch);
  return [
    { work, unit: 'docs/s', ...figures(race, rateOf), target: times ? { times } : undefined },
    { work: `${work}: CPU time`, unit: 's', ...figures(race, ({ cpuSeconds }) => cpuSeconds) },
  ];
}

export async function ingest(run: Run): Promise<void> {
  run.table('Bulk ingest of the short documents, through closing', [
    ...(await loadRows(run, 'short', false, BULK_BATCH, 5)),
    ...(await loadRows(run, 'short', true, BULK_BATCH, 3)),
    ...(await loadRows(run, 'short', false, 1000)),
  ]);
}

export async function sizeRow(
  run: Run,
  name: CorpusName,
  store: boolean,
  engines?: Engine[],
): Promise<Row> {
  const race = await run.race(
    `${name} size ${store}`,
    async (engine) => bytesUnder(await compacted(run, engine, name, store)),
    engines,
  );
  const work = `on disk, ${store ? 'with' : 'without'} stored text`;
  return { work, unit: 'MB', ...figures(race, (bytes) => bytes / 1e6), target: { times: 1 } };
}

export async function size(run: Run): Promise<void> {
  run.table('The short documents, compacted', [
    await sizeRow(run, 'short', false),
    await sizeRow(run, 'short', true),
    { ...(await sizeRow(run, 'short', true, [luceneDeflate])), target: undefined },
  ]);
}
