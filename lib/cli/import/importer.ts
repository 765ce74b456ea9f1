// Reads inputs in turn and hands their records to the writer in batches of bounded size.
import { detectFormat, type Format, readRows } from '../read/formats.js';
import type { Input } from '../read/inputs.js';
import { InputError, type Listener, type Row, Source } from '../read/source.js';
import { type ImportOptions, Target } from './target.js';
import type { Run } from './writer.js';

export interface ImportListener extends Listener {
  /** The input was abandoned; `lastLine` is that of the last record taken from it, if any was. */
  fail(source: Source, error: Error, lastLine: number | undefined): void;
}

/** Enough for the engine's bulk path and a fair sample of each field, yet most rows die young. */
const BATCH_LENGTH = 3 * 2 ** 20;
const BATCH_ROWS = 100_000;
/** Mail is committed under the write lock, which servers should not wait long for. */
const MAIL_BATCH_ROWS = 500;
/** An input with this many bad records, if they are a third of all, is taken to be in another format. */
const HOPELESS_RECORDS = 100;
/** How long records from a pipe wait for more before they are committed. */
const PIPE_PATIENCE_MS = 250;

function lengthOf(rows: Row[]): number {
  let length = 0;
  for (const { fields } of rows) {
    for (const name in fields) {
      const value = fields[name];
      if (typeof value === 'string') length += value.length;
      else if (Array.isArray(value)) for (const item of value) length += item.length + 8;
      else length += 8;
    }
  }
  return length;
}

/** Passes `runs` on, with undefined whenever something has waited too long for the next. */
async function* withPauses(runs: AsyncIterable<Row[]>): AsyncGenerator<Row[] | undefined> {
  const iterator = runs[Symbol.asyncIterator]();
  let due: number | undefined;
  for (let next = iterator.next(); ; ) {
    let timer: NodeJS.Timeout | undefined;
    const pause = new Promise<undefined>((resolve) => {
      if (due !== undefined) timer = setTimeout(resolve, due - performance.now(), undefined);
    });
    const step = await Promise.race([next, pause]).finally(() => clearTimeout(timer));
    if (step?.done) return;
    due = step ? (due ?? performance.now() + PIPE_PATIENCE_MS) : undefined;
    yield step?.value;
    if (step) next = iterator.next();
  }
}

export class Importer {
  target: Target | undefined;
  readonly formats = new Set<Format>();
  /** Rows that have their kinds, and wait for a batch's worth: a Maildir has a file for each mail. */
  #ready: Run[] = [];
  #readyRows = 0;
  #readyLength = 0;

  constructor(
    private readonly directory: string,
    private readonly options: ImportOptions,
    private readonly listener: ImportListener,
  ) {}

  async read(input: Input): Promise<void> {
    const source = new Source(input.path, this.options, this.listener);
    let rows: Row[] = [];
    let length = 0;
    let taken = 0;
    let lastLine: number | undefined;
    try {
      await source.open();
      const format = detectFormat(source, input.format);
      const isMail = format === 'mbox' || format === 'eml';
      if (isMail !== (this.#ready[0]?.isMail ?? isMail)) await this.#flush();
      const isFull = (count: number, size: number): boolean =>
        count >= (isMail ? MAIL_BATCH_ROWS : BATCH_ROWS) || size >= BATCH_LENGTH;
      const hand = async (now: boolean): Promise<void> => {
        if (rows.length === 0) return;
        this.target ??= new Target(this.directory, this.options, { source, rows, isMail });
        this.#ready.push(this.target.prepare({ source, rows, isMail }));
        this.formats.add(format);
        lastLine = rows.at(-1)?.line;
        this.#readyRows += rows.length;
        this.#readyLength += length;
        rows = [];
        length = 0;
        if (now || isFull(this.#readyRows, this.#readyLength)) await this.#flush();
      };

      const runs = await readRows(source, format, input.folder);
      for await (const run of input.bytes === undefined ? withPauses(runs) : runs) {
        for (const row of run ?? []) rows.push(row);
        length += lengthOf(run ?? []);
        taken += run?.length ?? 0;
        if (source.rejected >= Math.max(HOPELESS_RECORDS, taken / 2)) {
          throw new InputError(
            undefined,
            `too many records are bad to go on reading it as ${format}`,
          );
        }
        if (!run || isFull(rows.length, length)) await hand(true);
      }
      await hand(false);
      if (taken + source.rejected === 0) source.warn(0, 'no records were found');
    } catch (error) {
      // Node's errors for files and gzip carry an errno; the index's own do not.
      if (!(error instanceof InputError || 'errno' in (error as Error))) throw error;
      this.listener.fail(source, error as Error, lastLine);
    } finally {
      source.close();
    }
  }

  async finish(): Promise<void> {
    await this.#flush();
    await this.target?.writer.settle();
  }

  async #flush(): Promise<void> {
    const runs = this.#ready;
    this.#ready = [];
    this.#readyRows = 0;
    this.#readyLength = 0;
    if (runs.length > 0) await this.target?.writer.write(runs);
  }
}
