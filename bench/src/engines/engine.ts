// What every engine in the race can do. An index is a directory; no call leaves it open.
import type { Corpus } from '../corpus/corpus.js';
import type { QueryClass } from '../corpus/queries.js';
import { cpuSeconds, now, type Timed } from '../timing.js';

export const BULK_BATCH = 50_000;

export type Durability = 'relaxed' | 'full';

export interface LoadOptions {
  store: boolean;
  /** Documents in a commit. Commits are not synced; the end of the load is. */
  batch: number;
  /** Stop at the first commit after this long. */
  seconds?: number;
}

export interface Load {
  documents: number;
  seconds: number;
  cpuSeconds: number;
}

export interface Engine {
  readonly name: string;
  load(dir: string, corpus: Corpus, options: LoadOptions): Promise<Load>;
  compact(dir: string): Promise<void>;
  delete(dir: string, corpus: Corpus, ids: number[]): Promise<void>;
  /** Each answer is a count, or the sum of the newest ten ids. */
  time(dir: string, classes: QueryClass[], seconds: number): Promise<Timed[]>;
}

interface Sink<T> {
  addAll(batch: T[]): unknown;
  close(): void;
}

/** Times a load in this process, from opening through closing. */
export function timeLoad<T>(items: readonly T[], options: LoadOptions, open: () => Sink<T>): Load {
  const { batch, seconds = Infinity } = options;
  // The collector goes on sweeping the benchmark's own heap on another thread for a while.
  globalThis.gc?.();
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
  const cpu = cpuSeconds();
  const start = now();
  const sink = open();
  let documents = 0;
  while (documents < items.length && now() - start < seconds) {
    const next = items.slice(documents, documents + batch);
    sink.addAll(next);
    documents += next.length;
  }
  sink.close();
  return { documents, seconds: now() - start, cpuSeconds: cpuSeconds() - cpu };
}
