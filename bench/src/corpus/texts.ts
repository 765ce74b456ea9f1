// Each text as a cached JSON Lines file with one object of text fields a line.
import { createReadStream, createWriteStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream/promises';
import { cached } from '../cache.js';
import { type CorpusName, type Fields, sources } from './sources.js';

/** Writes one line for each item. */
export function writeLines<T>(
  path: string,
  items: readonly T[],
  line: (item: T, at: number) => string,
): Promise<void> {
  const step = 1000;
  return pipeline(function* () {
    for (let start = 0; start < items.length; start += step) {
      yield items
        .slice(start, start + step)
        .map((item, i) => `${line(item, start + i)}\n`)
        .join('');
    }
  }, createWriteStream(path));
}

/** The file of a text, which is fetched if need be. */
export function textsPath(name: CorpusName): Promise<string> {
  return cached(`${name}.jsonl`, async (partial) => {
    await writeLines(partial, await sources[name](), (fields) => JSON.stringify(fields));
  });
}

export async function* streamTexts(name: CorpusName): AsyncGenerator<Fields> {
  const input = createReadStream(await textsPath(name));
  try {
    for await (const line of createInterface({ input })) yield JSON.parse(line);
  } finally {
    input.destroy();
  }
}
