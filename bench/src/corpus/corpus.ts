// A text in the two forms that the engines are given.
//
// The peers split text by one cheap rule: a token is a run of ASCII letters, digits and non-ASCII
// characters. On plain ASCII that is Rockchuck's rule too. Any other field reaches the peers already
// analysed, outside the clock, so all engines hold the same tokens and only Rockchuck pays for Unicode.
import { Random } from '../random.js';
import { Index } from '../rockchuck.js';
import type { CorpusName, Fields } from './sources.js';
import { streamTexts } from './texts.js';

export interface Labelled {
  fields: Fields;
  labels: string[];
}

export interface Corpus {
  name: CorpusName;
  /** Oldest first: the id of `entries[i]` is i + 1 in every engine. */
  entries: Labelled[];
  textBytes: number;
}

export const FOLDERS = Array.from({ length: 50 }, (_, i) => `folder${i}`);

let analyser: Index | undefined;

export function tokensOf(text: string): string[] {
  if (!analyser) {
    analyser = Index.temporary();
    process.on('exit', () => analyser?.close());
  }
  return analyser.analyze(text);
}

/** Keeps the likes of `c++` whole under the peers' rule. The analyser never gives these wide forms. */
export const peerToken = (token: string): string =>
  token.replaceAll('+', '＋').replaceAll('#', '＃');

const NEEDS_ANALYSIS = /[^ -~]|(?<![a-z\d])[a-z](?:\+\+|#)/i;

/** A document's fields as the peers get them. */
export const peerTexts = ({ fields }: Labelled): string[] =>
  Object.values(fields).map((text) =>
    NEEDS_ANALYSIS.test(text) ? peerToken(tokensOf(text).join(' ')) : text,
  );

export function textBytesOf({ fields }: Labelled): number {
  return Object.values(fields).reduce((bytes, text) => bytes + Buffer.byteLength(text), 0);
}

/** Gives a function that puts each document in a folder, the same one on every run. */
export function labeller(): (fields: Fields) => Labelled {
  const random = new Random(1);
  const labels = FOLDERS.map((folder) => [folder]);
  return (fields) => ({ fields, labels: labels[random.skewed(labels.length)] });
}

export async function readCorpus(name: CorpusName, limit?: number): Promise<Corpus> {
  const label = labeller();
  const entries: Labelled[] = [];
  for await (const fields of streamTexts(name)) {
    if (entries.push(label(fields)) === limit) break;
  }
  const textBytes = entries.reduce((bytes, entry) => bytes + textBytesOf(entry), 0);
  return { name, entries, textBytes };
}

export function* batchesOf<T>(items: readonly T[], size: number): Generator<T[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}
