// A process that adds the short documents, one durable commit each.
import { type Labelled, readCorpus } from '../corpus/corpus.js';
import { Index } from '../rockchuck.js';
import { latencies } from '../timing.js';

const DOCUMENTS = 5000;

let index: Index;
let entries: Labelled[];

export async function open(dir: string): Promise<void> {
  entries = (await readCorpus('short', DOCUMENTS)).entries;
  index = Index.open(dir);
}

/** Gives the number of documents that it added. */
export function write(way: 'add' | 'transaction', seconds: number): number {
  return latencies(seconds, (call) => {
    const entry = entries[call % entries.length];
    return way === 'add' ? index.add(entry) : index.transaction((tx) => tx.add(entry));
  }).length;
}
