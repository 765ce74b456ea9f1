// Commits batches of records, and leaves out those that the index refuses.
import { type AddOptions, type Index, RockchuckError, type Transaction } from '../../index.js';
import type { Row } from '../read/rows.js';
import type { Source } from '../read/source.js';

/** Rows that follow each other in one input. */
export interface Run {
  source: Source;
  rows: Row[];
  isMail: boolean;
}

/** What became of the records that were committed. */
export interface Tally {
  added: number;
  /** Records whose key was in use, and that took its document's place. */
  replaced: number;
  /** Records whose key was in use, and that changed nothing but labels. */
  present: number;
}

/** Whether the index refused what a record holds, as against failing itself. */
export function isRefusal(error: unknown): error is Error {
  if (error instanceof RockchuckError) return error.code === 'LIMIT' || error.code === 'MISMATCH';
  return error instanceof TypeError || error instanceof RangeError;
}

export class Writer {
  readonly #options: AddOptions | undefined;

  constructor(
    private readonly index: Index,
    private readonly tally: Tally,
    ifAbsent: boolean,
  ) {
    // Options are checked on every add, so none are given unless needed.
    this.#options = ifAbsent ? { ifAbsent } : undefined;
  }

  /** One commit. The runs are read under the write lock, while the index works on earlier ones. */
  write(runs: Iterable<Run>): void {
    const counts = { fresh: 0, known: 0 };
    this.index.transaction((tx) => {
      for (const run of runs) this.#add(tx, run, counts);
    });
    this.tally.added += counts.fresh;
    this.tally[this.#options?.ifAbsent ? 'present' : 'replaced'] += counts.known;
  }

  #add(tx: Transaction, { source, rows }: Run, counts: { fresh: number; known: number }): void {
    for (const { line, fields, key, labels } of rows) {
      try {
        const isKnown = key !== undefined && this.index.idOf(key) !== undefined;
        tx.add({ fields, key, labels }, this.#options);
        if (isKnown) counts.known++;
        else counts.fresh++;
      } catch (error) {
        if (!isRefusal(error)) throw error;
        source.reject(line, error.message);
      }
    }
  }
}
