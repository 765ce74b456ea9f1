// The main measurements again, on over five million paragraphs.
import type { QueryClass } from '../corpus/queries.js';
import type { CorpusName } from '../corpus/sources.js';
import { BULK_BATCH } from '../engines/engine.js';
import { rockchuck } from '../engines/rockchuck.js';
import { compacted, corpusOf } from '../indexes.js';
import type { Run } from '../run.js';
import { importMemoryRow } from './command.js';
import { closedOpenRow, readerMemoryRow, writerMemoryRow } from './footprint.js';
import { loadRows, raceLoads, sizeRow } from './ingest.js';
import { compactedTable } from './queries.js';

const COMMON_WORDS: QueryClass = {
  name: 'newest 10 of a common word',
  count: false,
  shape: 'and',
  queries: ['the', 'of', 'to', 'a', 'in', 'is', 'for', 'if', 'and', 'not'].map((word) => [word]),
};

async function scalingTable(run: Run): Promise<void> {
  const textRate = async (name: CorpusName): Promise<number> =>
    (await corpusOf(run, name)).textBytes /
    1e6 /
    (await raceLoads(run, name, false, BULK_BATCH)).ours.seconds;
  const commonWord = async (name: CorpusName): Promise<number> =>
    (await rockchuck.time(await compacted(run, rockchuck, name), [COMMON_WORDS], 0.5))[0].micros;

  const smallRate = { 'short documents': await textRate('short') };
  run.table('Paragraphs of linux-source', [
    ...(await loadRows(run, 'large', false, BULK_BATCH, 5)),
    {
      work: 'text ingested',
      unit: 'MB/s',
      value: await textRate('large'),
      others: smallRate,
      target: { times: 0.7 },
    },
    await sizeRow(run, 'large', false),
    {
      work: COMMON_WORDS.name,
      unit: 'µs',
      value: await commonWord('large'),
      others: { 'short documents': await commonWord('short') },
      target: { within: 1.25 },
    },
    await closedOpenRow(run, 'large'),
    await readerMemoryRow(run, 'large'),
    await writerMemoryRow('large', 1000),
    await importMemoryRow('large'),
  ]);
}

export async function large(run: Run): Promise<void> {
  if (!run.options.match) await scalingTable(run);
  await compactedTable(run, 'large', 'paragraphs of linux-source');
}
