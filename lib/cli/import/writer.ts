// Commits batches, one in flight while the next is read, and keeps the tally.
import { type Entry, type Index, RockchuckError } from '../../index.js';
import type { Row, Source } from '../read/source.js';
import { assignThreads } from './threads.js';

/** Rows that follow each other in one input. */
export interface Run {
  source: Source;
  rows: Row[];
  isMail: boolean;
}

function toEntry({ fields, key, labels }: Row): Entry {
  return { fields, key, labels };
}

/** Whether the index refused what a record holds, as against failing itself. */
function isRefusal(error: unknown): error is Error {
  if (error instanceof RockchuckError) return error.code === 'LIMIT' || error.code === 'MISMATCH';
  return error instanceof TypeError || error instanceof RangeError;
}

function halves(runs: Run[]): [Run[], Run[]] | undefined {
  const [run] = runs;
  if (runs.length > 1) return [runs.slice(0, runs.length >> 1), runs.slice(runs.length >> 1)];
  if (!run || run.rows.length < 2) return undefined;
  const middle = run.rows.length >> 1;
  return [
    [{ ...run, rows: run.rows.slice(0, middle) }],
    [{ ...run, rows: run.rows.slice(middle) }],
  ];
}

export class Writer {
  added = 0;
  /** Records whose key was in use, and that took its document's place. */
  replaced = 0;
  /** Records whose key was in use, and that changed nothing but labels. */
  present = 0;
  #inFlight: Promise<void> = Promise.resolve();

  constructor(
    readonly index: Index,
    private readonly ifAbsent: boolean,
  ) {}

  /** Waits for the batch before, so that at most two are in memory. All runs are mail, or none. */
  async write(runs: Run[]): Promise<void> {
    await this.#inFlight;
    this.#inFlight = this.#commitOrSplit(runs);
    this.#inFlight.catch(() => {}); // The next write, or `settle`, throws it.
  }

  settle(): Promise<void> {
    return this.#inFlight;
  }

  /** A commit is all or none, so a refused batch is halved until the record at fault stands alone. */
  async #commitOrSplit(runs: Run[]): Promise<void> {
    const rows = ([] as Row[]).concat(...runs.map((run) => run.rows));
    try {
      if (runs[0]?.isMail) this.#commitMail(rows);
      else await this.#commit(rows);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      const parts = halves(runs);
      if (!parts) runs[0]?.source.reject(rows[0]?.line ?? 0, error.message);
      for (const part of parts ?? []) await this.#commitOrSplit(part);
    }
  }

  /** Sorts rows by whether their key is in the index or in an earlier row. */
  #partition(rows: Row[]): { fresh: Row[]; known: Row[] } {
    const fresh: Row[] = [];
    const known: Row[] = [];
    const seen = new Set<string>();
    for (const row of rows) {
      const { key } = row;
      const before = seen.size;
      const isKnown =
        key !== undefined &&
        (seen.add(JSON.stringify(key)).size === before || this.index.idOf(key) !== undefined);
      (isKnown ? known : fresh).push(row);
    }
    return { fresh, known };
  }

  async #commit(rows: Row[]): Promise<void> {
    const { fresh, known } = this.#partition(rows);
    await this.index.promises.addAll(rows.map(toEntry), { ifAbsent: this.ifAbsent });
    this.added += fresh.length;
    this[this.ifAbsent ? 'present' : 'replaced'] += known.length;
  }

  /** In a transaction, so that another import cannot thread the same mails differently. */
  #commitMail(rows: Row[]): void {
    const added = this.index.transaction((tx) => {
      const { fresh, known } = this.#partition(rows);
      assignThreads(this.index, tx, fresh);
      tx.addAll(fresh.map(toEntry));
      // A mail that lies in two folders is one document with the labels of both.
      for (const row of known) {
        const id = tx.add(toEntry(row), { ifAbsent: true });
        for (const label of row.labels ?? []) tx.addLabel(id, label);
      }
      return fresh.length;
    });
    this.added += added;
    this.present += rows.length - added;
  }
}
