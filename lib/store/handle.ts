import { RockchuckError, timeoutError } from '../errors.js';
import type { Syntax } from '../query/syntax.js';
import type { TaskOptions } from '../types.js';
import { call, deliverWarnings, type Receiver, submit } from '../wire/channel.js';
import { Op } from '../wire/protocol.generated.js';
import type { Reply } from '../wire/reply.js';
import { Header, Request } from '../wire/request.js';

const { statSync } = process.getBuiltinModule('node:fs');

/** Marks the exit listener of every copy of this package, lest two pass each other for ever. */
const STAYS_LAST = Symbol.for('rockchuck.staysLast');

const LONGEST_TIMER_MS = 2 ** 31 - 1;

const openIds = new Set<number>();
const collected = new FinalizationRegistry(closeUnattended);
/** The handles that are in the middle of a write in this thread, outermost first. */
const writers: { handle: Handle; refusal: string }[] = [];
let isWatchingExit = false;

/** Rises whenever this thread may have changed or closed an index. */
export let localChanges = 0;

function closeId(id: number): void {
  openIds.delete(id);
  localChanges++;
  call(Request.start(Op.close).fill(Header.handle, id));
  deliverWarnings();
}

/** There is no caller to throw to, and every acknowledged write is already in the log. */
function closeUnattended(id: number): void {
  try {
    closeId(id);
  } catch (error) {
    process.emitWarning(error as Error);
  }
}

function closeAll(): void {
  for (const id of openIds) closeUnattended(id);
}

function watchExit(): void {
  isWatchingExit = true;
  process.on('exit', Object.assign(closeAll, { [STAYS_LAST]: true }));
  // The application's own exit listeners may still write, so this one stays behind them.
  process.on('newListener', (event, listener) => {
    if (event !== 'exit' || STAYS_LAST in listener) return;
    process.nextTick(() => process.off('exit', closeAll).on('exit', closeAll));
  });
}

/**
 * One of the core's handles. The index, its iterators and its work in flight all refer to this, so
 * it is collected, and thereby closed, only when none of them is left.
 */
export class Handle {
  readonly path: string;
  readonly syntax: Syntax;
  /** For reads that give none. */
  readonly timeoutMs: number;
  /** Whether lookups see the writes of a transaction that is open on this handle. */
  seesOwnWrites = false;
  readonly #id: number;
  #isClosed = false;
  #directory: string | undefined;

  constructor(id: number, path: string, syntax: Syntax, timeoutMs: number) {
    this.timeoutMs = timeoutMs;
    this.path = path;
    this.syntax = syntax;
    this.#id = id;
    openIds.add(id);
    collected.register(this, id, this);
    if (!isWatchingExit) watchExit();
  }

  get isClosed(): boolean {
    return this.#isClosed;
  }

  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    collected.unregister(this);
    if (openIds.has(this.#id)) closeId(this.#id);
  }

  call(request: Request): Reply {
    return call(this.#address(request));
  }

  /** A write outside a transaction. */
  write(request: Request): Reply {
    this.#checkMayWrite();
    localChanges++;
    return this.call(request);
  }

  /** A read has nothing to leave unfinished, so a signal or a timeout rejects without waiting for it. */
  submitRead(request: Request, signal: AbortSignal | undefined): Promise<Reply> {
    const timeoutMs = request.numbers[Header.timeoutMs] as number;
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const receiver: Receiver = { owner: this, resolve, reject };
      const ticket = submit(this.#address(request), receiver);
      if (signal === undefined && timeoutMs > LONGEST_TIMER_MS) return;
      const stop = (reason: unknown) => {
        reject(reason);
        this.#cancel(ticket);
      };
      const onAbort = () => stop(signal?.reason);
      signal?.addEventListener('abort', onAbort);
      // The core times the work, and this its wait for a thread. A reply that has come goes first.
      const timer =
        timeoutMs > LONGEST_TIMER_MS
          ? undefined
          : setTimeout(setImmediate, Math.ceil(timeoutMs), () => stop(timeoutError()));
      receiver.ended = () => {
        clearTimeout(timer);
        signal?.removeEventListener('abort', onAbort);
      };
    });
  }

  submitWrite(request: Request): Promise<Reply> {
    this.#checkMayWrite();
    return new Promise((resolve, reject) => {
      const written = (reply: Reply) => {
        localChanges++;
        resolve(reply);
      };
      submit(this.#address(request), { owner: this, resolve: written, reject });
    });
  }

  /** Submits what a signal, or a throw from `onProgress`, can cancel. */
  submitTask(request: Request, { signal, onProgress }: TaskOptions): Promise<Reply> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      // The promise waits for the core to stop, so that nothing is still at work when it rejects.
      let cancelled: { reason: unknown } | undefined;
      const cancel = (reason: unknown) => {
        cancelled ??= { reason };
        this.#cancel(ticket);
      };
      const onAbort = () => cancel(signal?.reason);
      const settle = (otherwise: () => void) => {
        signal?.removeEventListener('abort', onAbort);
        if (cancelled) reject(cancelled.reason);
        else otherwise();
      };
      const ticket = submit(this.#address(request), {
        owner: this,
        resolve: (reply) => settle(() => resolve(reply)),
        reject: (error) => settle(() => reject(error)),
        progress(done, total) {
          try {
            if (!cancelled) onProgress?.({ done, total });
          } catch (error) {
            cancel(error);
          }
        },
      });
      signal?.addEventListener('abort', onAbort);
    });
  }

  /**
   * Runs the application's code in the middle of a write. Any other write to the same directory is
   * meanwhile refused with the message, since it would wait for this one, or overtake it.
   */
  excludingWrites<T>(refusal: string, fn: () => T): T {
    this.#checkMayWrite();
    writers.push({ handle: this, refusal });
    try {
      return fn();
    } finally {
      writers.pop();
    }
  }

  /** Runs `fn` as the only writer, and commits what it wrote unless it throws. */
  inTransaction<T>(refusal: string, fn: () => T): T {
    return this.excludingWrites(refusal, () => {
      let result: T;
      this.begin();
      try {
        result = fn();
      } catch (error) {
        this.abort();
        throw error;
      }
      this.commit();
      return result;
    });
  }

  begin(): void {
    this.call(Request.start(Op.begin));
  }

  commit(): void {
    localChanges++;
    this.call(Request.start(Op.commit));
  }

  abort(): void {
    if (!this.#isClosed) this.call(Request.start(Op.abort));
  }

  checkOpen(): void {
    if (this.#isClosed) {
      throw new RockchuckError('CLOSED', `The index at ${this.path} is closed; open it again`);
    }
  }

  #cancel(ticket: number): void {
    if (!this.#isClosed) this.call(Request.start(Op.cancel).number(ticket));
  }

  #address(request: Request): Request {
    this.checkOpen();
    return request.fill(Header.handle, this.#id);
  }

  #checkMayWrite(): void {
    if (writers.length === 0) return;
    for (const { handle, refusal } of writers) {
      if (handle === this || handle.#identify() === this.#identify()) throw new TypeError(refusal);
    }
  }

  /** The same for any two paths to one directory. */
  #identify(): string {
    if (this.#directory === undefined) {
      const status = statSync(this.path, { bigint: true, throwIfNoEntry: false });
      this.#directory = status ? `${status.dev}:${status.ino}` : this.path;
    }
    return this.#directory;
  }
}
