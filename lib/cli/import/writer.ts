// Commits batches, leaves out the records that the index refuses, and keeps the tally.
import {
  type AddOptions,
  type Entry,
  type Index,
  RockchuckError,
  type Transaction,
} from '../../index.js';
import type { Row, Source } from '../read/source.js';
import { assignThreads } from './threads.js';

/** Rows that follow each other in one input. */
export interface Run {
  source: Source;
  rows: Row[];
  isMail: boolean;
}

interface Tally {
  fresh: number;
  known: number;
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
  readonly #options: AddOptions;

  constructor(
    readonly index: Index,
    ifAbsent: boolean,
  ) {
    this.#options = { ifAbsent };
  }

  /** One commit. The runs are read under the write lock, while the index works on earlier ones. */
  write(runs: Iterable<Run>): void {
    const tally = { fresh: 0, known: 0 };
    this.index.transaction((tx) => {
      const keys = new Set<string>();
      for (const run of runs) this.#add(tx, run, keys, tally);
    });
    this.added += tally.fresh;
    this[this.#options.ifAbsent ? 'present' : 'replaced'] += tally.known;
  }

  /** Mails are threaded together, so a refused batch is halved until the one at fault stands alone. */
  writeMail(runs: Run[]): void {
    const rows = runs.flatMap((run) => run.rows);
    try {
      this.#commitMail(rows);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      const parts = halves(runs);
      if (!parts) runs[0]?.source.reject(rows[0]?.line ?? 0, error.message);
      for (const part of parts ?? []) this.writeMail(part);
    }
  }

  #add(tx: Transaction, { source, rows }: Run, keys: Set<string>, tally: Tally): void {
    for (const row of rows) {
      try {
        tx.add(toEntry(row), this.#options);
        if (this.#isKnown(row, keys)) tally.known++;
        else tally.fresh++;
      } catch (error) {
        if (!isRefusal(error)) throw error;
        source.reject(row.line, error.message);
      }
    }
  }

  /** Whether its key is in the index or among the transaction's `keys`, which it joins. */
  #isKnown({ key }: Row, keys: Set<string>): boolean {
    if (key === undefined) return false;
    const before = keys.size;
    return keys.add(JSON.stringify(key)).size === before || this.index.idOf(key) !== undefined;
  }

  /** In a transaction, so that another import cannot thread the same mails differently. */
  #commitMail(rows: Row[]): void {
    const added = this.index.transaction((tx) => {
      const fresh: Row[] = [];
      const known: Row[] = [];
      const keys = new Set<string>();
      for (const row of rows) (this.#isKnown(row, keys) ? known : fresh).push(row);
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
