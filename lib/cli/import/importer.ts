// Reads inputs in turn and hands their records to the writer in batches of bounded size.
import { InputError, type Listener, type Schema, Source } from '../read/source.js';
import { detectFormat, type Format, readRows } from './formats.js';
import type { Input } from './inputs.js';
import { Intake, isBatch, type Size } from './intake.js';
import { type ImportOptions, Target } from './target.js';
import type { Run } from './writer.js';

export interface ImportListener extends Listener {
  /** The input was abandoned; `lastLine` is that of the last record taken from it, if any was. */
  fail(source: Source, error: Error, lastLine: number | undefined): void;
}

/** How long records from a pipe wait for more before they are committed. */
const PIPE_PATIENCE_MS = 250;

/** Passes `pieces` on, with undefined whenever something has waited too long for the next. */
async function* withPauses<T>(pieces: AsyncIterable<T>): AsyncGenerator<T | undefined> {
  const iterator = pieces[Symbol.asyncIterator]();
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
  #readySize: Size = { rows: 0, length: 0 };
  /** Messages wait while the write lock is held, for whoever reads them may be slow. */
  #heldMessages: (() => void)[] | undefined;
  readonly #sourceListener: Listener = {
    warn: (...message) => this.#tell(() => this.listener.warn(...message)),
    reject: (...message) => this.#tell(() => this.listener.reject(...message)),
    skip: (...message) => this.listener.skip(...message),
    advance: (bytes) => this.listener.advance(bytes),
  };

  constructor(
    private readonly directory: string,
    private readonly options: ImportOptions,
    private readonly listener: ImportListener,
  ) {}

  async read(input: Input): Promise<void> {
    const source = new Source(input.path, this.options, this.#sourceListener);
    let intake: Intake | undefined;
    try {
      await source.open();
      const format = detectFormat(source, input);
      if (!format) return source.skip(0, 'not mail');
      intake = new Intake(source, format, () => this.open(source.schema));
      if (intake.isMail !== (this.#ready[0]?.isMail ?? intake.isMail)) this.flush();
      const pieces = await readRows(source, format, input);
      for await (const piece of input.bytes === undefined ? withPauses(pieces) : pieces) {
        if (piece) intake.take(piece);
        if (piece && !intake.isFull) continue;
        this.#takeOver(intake, format);
        // A first batch waits for the unread rows that follow to share its commit, but for no other batch.
        const waits = !Array.isArray(piece) && !intake.hasUnread && this.#ready.length === 1;
        if (!piece || (!waits && this.#isDue(intake))) this.flush(intake);
      }
      this.#takeOver(intake, format);
      if (this.#isDue(intake)) this.flush(intake);
      if (intake.taken + source.rejected === 0) source.warn(0, 'no records were found');
    } catch (error) {
      // Node's errors for files and gzip carry an errno; the index's own do not.
      if (!(error instanceof InputError || 'errno' in (error as Error))) throw error;
      this.listener.fail(source, error as Error, intake?.lastLine);
    } finally {
      source.close();
    }
  }

  /** The index, which is created if there is none. */
  open(schema?: Schema): Target {
    this.target ??= new Target(this.directory, this.options, schema);
    return this.target;
  }

  /** Commits the rows that are ready, and with them those that `intake` has yet to read. */
  flush(intake?: Intake): void {
    const runs = this.#ready;
    this.#ready = [];
    this.#readySize = { rows: 0, length: 0 };
    if (runs[0]?.isMail) this.target?.mailWriter.write(runs);
    else if (runs.length > 0 || intake?.hasUnread) this.#write(runs, intake);
  }

  #takeOver(intake: Intake, format: Format): void {
    const { rows, length } = intake.size;
    const run = intake.handOn();
    if (run) {
      this.formats.add(format);
      this.#ready.push(run);
      this.#readySize.rows += rows;
      this.#readySize.length += length;
    }
  }

  #isDue(intake: Intake): boolean {
    return intake.hasUnread || isBatch(this.#readySize, intake.isMail);
  }

  /** If the input turns out to be bad, the runs before that are still committed. */
  #write(runs: Run[], intake: Intake | undefined): void {
    let failure: InputError | undefined;
    function* untilFailure(): Generator<Run> {
      try {
        yield* runs.splice(0);
        if (intake) yield* intake.readOn();
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        failure = error;
      }
    }
    const messages: (() => void)[] = [];
    this.#heldMessages = messages;
    try {
      this.target?.writer.write(untilFailure());
    } finally {
      this.#heldMessages = undefined;
      for (const tell of messages) tell();
    }
    if (failure) throw failure;
  }

  #tell(message: () => void): void {
    if (this.#heldMessages) this.#heldMessages.push(message);
    else message();
  }
}
