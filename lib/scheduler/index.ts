import { checkFlag, checkFunction, checkInteger, checkOptions, checkSignal } from '../checks.js';
import { type Durability, Index, RockchuckError } from '../index.js';
import { checkTime, toJson } from './items.js';
import { Queue, type StoredItem } from './queue.js';

const DEFAULT_LEASE_MS = 30_000;
/** Timers do not follow a change of the clock or a suspended machine, so none runs for long. */
const LONGEST_TIMER_MS = 10_000;
/** How long a run of handlers that never wait may keep the event loop to itself. */
const LONGEST_RUN_MS = 5;
const OPEN_OPTIONS = ['leaseMs', 'retryAfterMs', 'durability', 'lockTimeoutMs'] as const;
const EACH_OPTIONS = ['blocking', 'signal', 'retryAfterMs'] as const;

export interface SchedulerOptions {
  /** How long after its consumer's death an item counts as abandoned. Default 30,000. */
  leaseMs?: number;
  /** The default for `each`. */
  retryAfterMs?: number;
  durability?: Durability;
  lockTimeoutMs?: number;
}

export interface EachOptions {
  /** Wait for more items until `signal` aborts, instead of resolving when none is due. */
  blocking?: boolean;
  signal?: AbortSignal;
  /** An item whose handler throws returns this far from now, instead of at its original time. */
  retryAfterMs?: number;
}

export interface ScheduledItem<Item = unknown> {
  id: number;
  item: Item;
  at: Date;
}

export type Handler<Item = unknown> = (item: Item, at: Date) => unknown;

function checkRetry(retryAfterMs: number | undefined): number | undefined {
  return retryAfterMs === undefined ? undefined : checkInteger(retryAfterMs, 'retryAfterMs');
}

function* present<Item>(items: Iterable<StoredItem>): IterableIterator<ScheduledItem<Item>> {
  for (const { id, json, at } of items) yield { id, item: JSON.parse(json), at: new Date(at) };
}

/** Timed work in a directory that any number of processes share. Delivery is at least once. */
export class Scheduler<Item = unknown> {
  readonly #index: Index;
  readonly #queue: Queue;
  readonly #leaseMs: number;
  readonly #retryAfterMs: number | undefined;
  /** The index stays open for the handlers that are running. */
  #running = 0;
  #isClosed = false;

  private constructor(dir: string | URL, options: SchedulerOptions | undefined) {
    const checked = checkOptions(options, OPEN_OPTIONS);
    const { leaseMs = DEFAULT_LEASE_MS, retryAfterMs, durability, lockTimeoutMs } = checked;
    this.#leaseMs = checkInteger(leaseMs, 'leaseMs', 1);
    this.#retryAfterMs = checkRetry(retryAfterMs);
    this.#index = Index.open(dir, { durability, lockTimeoutMs, store: true });
    this.#queue = new Queue(this.#index);
  }

  /** Opens or creates a scheduler in a directory of its own. */
  static open<Item = unknown>(dir: string | URL, options?: SchedulerOptions): Scheduler<Item> {
    return new Scheduler(dir, options);
  }

  get path(): string {
    return this.#index.path;
  }

  /** The number of items waiting, due or not. */
  get size(): number {
    return this.#open().size;
  }

  /** Schedules a JSON value, and gives an id that it keeps through retries. */
  schedule(item: Item, at: Date | number): number {
    return this.#open().add(toJson(item), checkTime(at));
  }

  /** Removes a waiting or abandoned item. False if there is none, or its handler is running. */
  cancel(id: number): boolean {
    return this.#open().remove(checkInteger(id, 'An id'));
  }

  /** The waiting items, earliest first. */
  items(): IterableIterator<ScheduledItem<Item>> {
    return present(this.#open().waiting());
  }

  /** The items whose lease has ended without their handler finishing. */
  abandoned(): IterableIterator<ScheduledItem<Item>> {
    return present(this.#open().abandoned());
  }

  /** Reschedules the abandoned items at their original times, and gives their number. */
  recover(): number {
    return this.#open().recover();
  }

  /** Drops every item. */
  reset(): void {
    this.#open().clear();
  }

  /**
   * Hands due items to `handler` one at a time, earliest first. If it throws, the item is put back
   * and this rejects with that error.
   */
  async each(handler: Handler<Item>, options?: EachOptions): Promise<void> {
    try {
      await this.#consume(handler, options);
    } finally {
      // However it ends, a loop that calls it again must not keep timers and I/O from running.
      await new Promise(setImmediate);
    }
  }

  /** Ends every `each`. A handler that is running still has its outcome recorded. */
  close(): void {
    this.#isClosed = true;
    if (this.#running === 0) this.#index.close();
  }

  [Symbol.dispose](): void {
    this.close();
  }

  #open(): Queue {
    if (this.#isClosed) {
      throw new RockchuckError('CLOSED', `The scheduler at ${this.path} is closed; open it again`);
    }
    return this.#queue;
  }

  #isStopped(signal: AbortSignal | undefined): boolean {
    return this.#isClosed || signal?.aborted === true;
  }

  async #consume(handler: Handler<Item>, options: EachOptions | undefined): Promise<void> {
    checkFunction(handler, 'The handler');
    const checked = checkOptions(options, EACH_OPTIONS);
    const blocking = checkFlag(checked.blocking, 'blocking');
    const signal = checkSignal(checked.signal);
    const retryAfterMs = checkRetry(checked.retryAfterMs) ?? this.#retryAfterMs;
    const queue = this.#open();

    while (!this.#isStopped(signal)) {
      // The version is read first, so that no commit can fall between the look and the sleep.
      const { version } = this.#index;
      const waitMs = queue.nextTime() - Date.now();
      if (waitMs <= 0) {
        await this.#run(handler, signal, retryAfterMs);
        await new Promise(setImmediate);
      } else if (blocking) {
        await this.#sleep(waitMs, version, signal);
      } else {
        return;
      }
    }
  }

  /** Handles due items until there is none, or it is the event loop's turn. */
  async #run(handler: Handler<Item>, signal?: AbortSignal, retryAfterMs?: number): Promise<void> {
    const queue = this.#queue;
    const deadline = performance.now() + LONGEST_RUN_MS;
    let item = queue.claim(this.#leaseMs);
    const renewalMs = Math.min(this.#leaseMs / 3, LONGEST_TIMER_MS);
    const renewal = setInterval(() => item && this.#renew(item), renewalMs).unref();
    try {
      while (item) {
        this.#running++;
        try {
          await handler(JSON.parse(item.json), new Date(item.at));
        } catch (error) {
          const retryAt = retryAfterMs === undefined ? item.at : Date.now() + retryAfterMs;
          queue.putBack(item, checkTime(retryAt));
          throw error;
        } finally {
          this.#running--;
        }
        if (this.#isStopped(signal) || performance.now() > deadline) return queue.finish(item);
        item = queue.claim(this.#leaseMs, item);
      }
    } finally {
      clearInterval(renewal);
      if (this.#isClosed) this.close();
    }
  }

  /** A failure is no reason to stop the handler: the next tick tries again. */
  #renew(item: StoredItem): void {
    try {
      this.#queue.renew(item, this.#leaseMs);
    } catch (error) {
      process.emitWarning(`A scheduler could not renew a lease: ${(error as Error).message}`);
    }
  }

  /** Until the time has passed, any process commits, or the consumer is stopped. */
  async #sleep(ms: number, version: number, signal: AbortSignal | undefined): Promise<void> {
    const woken = new AbortController();
    const wake = () => woken.abort();
    const timer = setTimeout(wake, Math.min(ms, LONGEST_TIMER_MS));
    signal?.addEventListener('abort', wake);
    try {
      await this.#index.changed(version, { signal: woken.signal });
    } catch (error) {
      if (!woken.signal.aborted && !this.#isClosed) throw error;
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', wake);
    }
  }
}
