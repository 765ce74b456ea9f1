// The texts and indexes that sections share. Each is made once in a run, when first asked for.
import { cpSync } from 'node:fs';
import { scratch } from './cache.js';
import { batchesOf, type Corpus, readCorpus, textBytesOf } from './corpus/corpus.js';
import { type QueryClass, sampleClasses } from './corpus/queries.js';
import type { CorpusName } from './corpus/sources.js';
import { BULK_BATCH, type Engine, type Load } from './engines/engine.js';
import { Index } from './rockchuck.js';
import type { Run } from './run.js';
import { settle } from './timing.js';

/** Just short of what seals a live segment. */
const NEARLY_FULL = { documents: 31_000, bytes: 5_500_000 };

export const corpusOf = (run: Run, name: CorpusName): Promise<Corpus> =>
  run.once(name, () => readCorpus(name));

export const classesOf = (run: Run, name: CorpusName): Promise<QueryClass[]> =>
  run.once(`${name} classes`, async () =>
    sampleClasses(await corpusOf(run, name), run.options.seed),
  );

export function copyOf(dir: string): string {
  const copy = scratch();
  cpSync(dir, copy, { recursive: true });
  return copy;
}

/** A closed index as a bulk load left it, and what the load took. */
export function loaded(
  run: Run,
  engine: Engine,
  name: CorpusName,
  store = false,
): Promise<Load & { dir: string }> {
  return run.once(`${name} ${engine.name} ${store} loaded`, async () => {
    const dir = scratch();
    return {
      ...(await engine.load(dir, await corpusOf(run, name), { store, batch: BULK_BATCH })),
      dir,
    };
  });
}

export function compacted(
  run: Run,
  engine: Engine,
  name: CorpusName,
  store = false,
): Promise<string> {
  return run.once(`${name} ${engine.name} ${store} compacted`, async () => {
    const dir = copyOf((await loaded(run, engine, name, store)).dir);
    await engine.compact(dir);
    return dir;
  });
}

/**
 * An open index that was filled in small batches and never compacted, with its live segment nearly
 * full. Closing seals, so the documents added after reopening are exactly the live ones.
 */
export async function openAsIngested(run: Run, name: CorpusName): Promise<Index> {
  const { entries } = await corpusOf(run, name);
  let sealed = entries.length;
  for (
    let bytes = 0;
    bytes < NEARLY_FULL.bytes && entries.length - sealed < NEARLY_FULL.documents;
  ) {
    bytes += textBytesOf(entries[--sealed]);
  }
  const dir = scratch();
  const fill = async (from: number, to: number): Promise<Index> => {
    const index = Index.open(dir, { store: false, durability: 'relaxed' });
    for (const batch of batchesOf(entries.slice(from, to), 1000)) index.addAll(batch);
    await settle();
    return index;
  };
  (await fill(0, sealed)).close();
  return fill(sealed, entries.length);
}
