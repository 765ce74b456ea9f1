// Writes that are gathered into one request, and so into one commit, off the event loop.

import { checkNotPromise, checkSynchronous } from '../checks.js';
import type { AddOptions, Entry, Fields } from '../types.js';
import { Op } from '../wire/protocol.generated.js';
import type { Reply } from '../wire/reply.js';
import { Header, Request } from '../wire/request.js';
import { Additions } from './additions.js';
import type { Handle } from './handle.js';
import { Writes } from './writes.js';

/** What one write of a batch gives: an id, ids, a count, whether it deleted, or nothing. */
export type BatchResult = number | number[] | boolean | undefined;

const INSIDE_BATCH = 'Inside a batch, write through the batch, not through the index';

class Queue {
  readonly #request = Request.start(Op.batch).number(0);
  readonly #readers: ((reply: Reply) => unknown)[] = [];
  /** Each addAll, with the number of entries that come before it. */
  readonly #additions: [Additions, number][] = [];
  #entries = 0;
  isOver = false;

  push(request: Request, read: (reply: Reply) => unknown, additions?: Additions): undefined {
    if (this.isOver) throw new TypeError('This batch is over; use it only inside its function');
    if (additions) this.#additions.push([additions, this.#entries]);
    if (request.numbers[Header.op] === Op.add) this.#entries += additions?.count ?? 1;
    this.#request.embed(request).fill(Header.size, this.#readers.push(read));
  }

  async commit(handle: Handle): Promise<BatchResult[]> {
    const reply = await handle.submitWrite(this.#request).catch((error: unknown) => {
      for (const [additions, before] of this.#additions) additions.explain(error, before);
      throw error;
    });
    reply.number(); // the count
    return this.#readers.map((read) => {
      reply.number(); // the op
      return read(reply) as BatchResult;
    });
  }
}

/** Queues the writes of one commit. Usable only inside the function that it was given to. */
export class Batch<F extends object = Fields> extends Writes<F, 'queued'> {
  readonly #queue: Queue;

  constructor(handle: Handle, queue: Queue) {
    super(handle, (build, read) => queue.push(build(), read));
    this.#queue = queue;
  }

  addAll(entries: Iterable<Entry<F>>, options?: AddOptions): undefined {
    const additions = Additions.of(entries, options);
    this.#queue.push(additions.request, (reply) => reply.numbers(), additions);
  }
}

export function runBatch<F extends object>(
  handle: Handle,
  fn: (batch: Batch<F>) => unknown,
): Promise<BatchResult[]> {
  checkSynchronous(fn, 'batch');
  const queue = new Queue();
  try {
    checkNotPromise(
      handle.excludingWrites(INSIDE_BATCH, () => fn(new Batch(handle, queue))),
      'batch',
    );
  } finally {
    queue.isOver = true;
  }
  return queue.commit(handle);
}
