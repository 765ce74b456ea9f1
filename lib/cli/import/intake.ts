// One input's records, from its reader until they are fit for the index.
import { forEachLeaf } from '../leaves.js';
import type { Row, UnreadRows } from '../read/rows.js';
import { InputError, type Source } from '../read/source.js';
import type { Target } from './target.js';
import type { Run } from './writer.js';

/** Enough for the engine's bulk path and a fair sample of each field. */
const BATCH: Size = { rows: 100_000, length: 3 * 2 ** 20 };
/** Mail is threaded under the write lock, which servers should not wait long for. */
const MAIL_BATCH_ROWS = 500;
/** Longer commits keep both cores busier, but they suit only an index that nobody else has open. */
const UNSHARED_BATCH: Size = { rows: 250_000, length: 32 * 2 ** 20 };
/** An input with this many bad records, if they are a third of all, is taken to be in another format. */
const HOPELESS_RECORDS = 100;

export interface Size {
  rows: number;
  length: number;
}

export function isBatch({ rows, length }: Size, isMail: boolean): boolean {
  return rows >= (isMail ? MAIL_BATCH_ROWS : BATCH.rows) || length >= BATCH.length;
}

function lengthOf({ fields }: Row): number {
  let length = 0;
  forEachLeaf(fields, (leaf) => {
    length += typeof leaf === 'string' ? leaf.length : 8;
  });
  return length;
}

export class Intake {
  readonly isMail: boolean;
  /** Records read, less those that the reader rejected. */
  taken = 0;
  /** That of the last record handed on, if any was. */
  lastLine: number | undefined;

  #target: Target | undefined;
  #rows: Row[] = [];
  #length = 0;
  #unread: UnreadRows[] = [];
  #unreadLength = 0;
  #unreadLimit = BATCH.length;
  /** Of all the pieces so far, read or not. */
  #inputLength = 0;

  /** `openTarget` opens the index, to suit this input if it is new. */
  constructor(
    private readonly source: Source,
    private readonly format: string,
    private readonly openTarget: () => Target,
  ) {
    this.isMail = format === 'mbox' || format === 'eml';
  }

  /** Of the records that are read, and not yet handed on. */
  get size(): Size {
    return { rows: this.#rows.length, length: this.#length };
  }

  get hasUnread(): boolean {
    return this.#unread.length > 0;
  }

  get isFull(): boolean {
    return isBatch(this.size, this.isMail) || this.#unreadLength >= this.#unreadLimit;
  }

  /** The first batch is read at once: it shows whether the input is usable, and sets the kinds. */
  take(piece: Row[] | UnreadRows): void {
    if (Array.isArray(piece)) {
      this.#hold(this.#count(piece));
      return;
    }
    if (this.#target) this.#putOff(piece, this.#target);
    else this.#hold(this.#count(piece.read()));
    this.#inputLength += piece.length;
  }

  /** Hands on the records that are read. */
  handOn(): Run | undefined {
    const rows = this.#rows;
    this.#rows = [];
    this.#length = 0;
    if (rows.length === 0) return undefined;
    this.#target ??= this.openTarget();
    const run = this.#target.prepare(this.#runOf(rows));
    this.lastLine = rows.at(-1)?.line;
    return run;
  }

  /** Reads the rest as it is asked for. Records that bring a new field wait for a batch's worth. */
  *readOn(): Generator<Run> {
    this.#unreadLength = 0;
    for (const piece of this.#unread.splice(0)) {
      const run = this.#runOf(this.#count(piece.read()));
      const prepared = this.#rows.length === 0 && this.#target?.prepareIfSettled(run);
      if (prepared) {
        this.lastLine = run.rows.at(-1)?.line ?? this.lastLine;
        yield prepared;
      } else {
        this.#hold(run.rows);
        if (this.isFull) yield this.handOn() as Run;
      }
    }
    const rest = this.handOn();
    if (rest) yield rest;
  }

  #putOff(piece: UnreadRows, target: Target): void {
    if (!this.hasUnread) {
      const { rows, length } = target.isShared ? BATCH : UNSHARED_BATCH;
      this.#unreadLimit = Math.min(length, (rows * this.#inputLength) / this.taken);
    }
    this.#unread.push(piece);
    this.#unreadLength += piece.length;
  }

  #runOf(rows: Row[]): Run {
    return { source: this.source, rows, isMail: this.isMail };
  }

  #count(rows: Row[]): Row[] {
    this.taken += rows.length;
    if (this.source.rejected >= Math.max(HOPELESS_RECORDS, this.taken / 2)) {
      const message = `too many records are bad to go on reading it as ${this.format}`;
      throw new InputError(undefined, message);
    }
    return rows;
  }

  #hold(rows: Row[]): void {
    for (const row of rows) {
      this.#rows.push(row);
      this.#length += lengthOf(row);
    }
  }
}
