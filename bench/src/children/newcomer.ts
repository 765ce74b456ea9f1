// A new process. It loads Rockchuck only when asked, so that the cost of doing so can be seen.
import type { CorpusName } from '../corpus/sources.js';
import { streamTexts } from '../corpus/texts.js';
import type { Index } from '../rockchuck.js';

let index: Index;

/** The µs from the end of `import` to the first query's ids. */
export async function openAndSearch(dir: string, query: string): Promise<number> {
  const { Index } = await import('../rockchuck.js');
  const start = performance.now();
  index = Index.open(dir);
  const ids = index.search(query, { limit: 10 });
  const micros = (performance.now() - start) * 1e3;
  if (ids.length === 0) throw new Error(`nothing matches ${query}`);
  return micros;
}

export const idle = (): void => {};

export function ask(queries: string[]): void {
  for (const query of queries) {
    index.search(query, { limit: 10 });
    index.count(query);
  }
}

/** Streams a cached text into a new index with stored text, and compacts it. */
export async function ingest(dir: string, name: CorpusName, batch: number): Promise<void> {
  const { Index } = await import('../rockchuck.js');
  const { labeller } = await import('../corpus/corpus.js');
  const label = labeller();
  using writer = Index.open(dir, { durability: 'relaxed' });
  const entries = [];
  for await (const fields of streamTexts(name)) {
    if (entries.push(label(fields)) === batch) writer.addAll(entries.splice(0));
  }
  writer.addAll(entries);
  await writer.compact();
}
