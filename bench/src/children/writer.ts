// A process that adds the short documents, one relaxed commit each.
import { type Labelled, readCorpus } from '../corpus/corpus.js';
import { Index } from '../rockchuck.js';
import { latencies, now, perSecond } from '../timing.js';

const DOCUMENTS = 200_000;

let index: Index;
let entries: Labelled[];

export async function open(dir: string): Promise<void> {
  entries ??= (await readCorpus('short', DOCUMENTS)).entries;
  index = Index.open(dir, { store: false, durability: 'relaxed' });
}

export const close = (): void => index.close();

/** Adds as fast as it can, and gives its rate. */
export function flatOut(seconds: number): number {
  return perSecond(latencies(seconds, (call) => index.add(entries[call % entries.length])));
}

/** Adds at a steady rate, catching up each millisecond, and gives the rate that it reached. */
export function paced(rate: number, seconds: number): number {
  const pause = new Int32Array(new SharedArrayBuffer(4));
  const start = now();
  let added = 0;
  while (added < rate * seconds) {
    Atomics.wait(pause, 0, 0, 1);
    const due = Math.min(now() - start, seconds) * rate;
    while (added < due) index.add(entries[added++ % entries.length]);
  }
  return added / (now() - start);
}
