// Everything that spans several requests as one: transactions, snapshots and a large addAll.

import { checkNotPromise, checkSynchronous } from '../checks.js';
import type { AddOptions, Entry, Fields } from '../types.js';
import { Op } from '../wire/protocol.generated.js';
import { Request } from '../wire/request.js';
import { Additions, checkEntries, checkIfAbsent, INSIDE_ADD_ALL } from './additions.js';
import type { Handle } from './handle.js';
import { Writer } from './writer.js';

/** The size at which a part of an addAll is sent, so that it stays in the processor's cache. */
const PART_TEXT_UNITS = 128 * 1024;
const PART_NUMBERS = 32 * 1024;

const INSIDE_TRANSACTION = 'Inside a transaction, write through its tx, not through the index';

interface State {
  isOver: boolean;
  /** What broke off an addAll in the core, which may have left some of its entries behind. */
  failure: { error: unknown } | undefined;
}

/** The writes of one commit. Usable only inside the function that it was given to. */
export class Transaction<F extends object = Fields> extends Writer<F> {
  readonly #handle: Handle;
  readonly #state: State;

  constructor(handle: Handle, state: State) {
    super(
      handle,
      (request) => handle.call(checkOpen(state, request)),
      (op) => checkOpen(state, Request.start(op).flag(true)),
    );
    this.#handle = handle;
    this.#state = state;
  }

  /** If the index refuses one of several entries, the whole transaction fails, even if caught. */
  addAll(entries: Iterable<Entry<F>>, options?: AddOptions): number[] {
    const additions = Additions.of(entries, options);
    checkOpen(this.#state, additions.request);
    try {
      return this.#handle.call(additions.request).numbers();
    } catch (error) {
      if (additions.count > 1) this.#state.failure = { error };
      throw additions.explain(error);
    }
  }
}

function checkOpen(state: State, request: Request): Request {
  if (state.isOver)
    throw new TypeError('This transaction is over; use tx only inside its function');
  if (state.failure) throw state.failure.error;
  return request;
}

/** Runs `fn`, with the handle's lookups seeing the open transaction's writes or not. */
function seeing<T>(handle: Handle, seesOwnWrites: boolean, fn: () => T): T {
  const before = handle.seesOwnWrites;
  handle.seesOwnWrites = seesOwnWrites;
  try {
    return fn();
  } finally {
    handle.seesOwnWrites = before;
  }
}

export function runTransaction<F extends object, T>(
  handle: Handle,
  fn: (tx: Transaction<F>) => T,
): T {
  checkSynchronous(fn, 'transaction');
  return handle.inTransaction(INSIDE_TRANSACTION, () => {
    const state: State = { isOver: false, failure: undefined };
    try {
      const result = seeing(handle, true, () => fn(new Transaction(handle, state)));
      checkNotPromise(result, 'transaction');
      if (state.failure) throw state.failure.error;
      return result;
    } finally {
      state.isOver = true;
    }
  });
}

export function runSnapshot<T>(handle: Handle, fn: () => T): T {
  checkSynchronous(fn, 'snapshot');
  handle.call(Request.start(Op.holdSnapshot));
  try {
    return checkNotPromise(seeing(handle, false, fn), 'snapshot');
  } finally {
    if (!handle.isClosed) handle.call(Request.start(Op.releaseSnapshot));
  }
}

/** One request if the entries are few; otherwise a transaction, so that memory stays flat. */
export function addInParts(
  handle: Handle,
  entries: Iterable<Entry<object>>,
  options?: AddOptions,
): number[] {
  const ifAbsent = checkIfAbsent(options);
  let part = new Additions(ifAbsent);
  let ids: number[] | undefined;
  try {
    handle.excludingWrites(INSIDE_ADD_ALL, () => {
      for (const entry of checkEntries(entries)) {
        const { request } = part;
        if (request.textLength >= PART_TEXT_UNITS || request.numberCount >= PART_NUMBERS) {
          if (ids === undefined) handle.begin();
          ids ??= [];
          ids.push(...handle.call(request).numbers());
          part = new Additions(ifAbsent, ids.length);
        }
        part.append(entry);
      }
    });
    if (ids === undefined) return handle.write(part.request).numbers();
    ids.push(...handle.call(part.request).numbers());
  } catch (error) {
    if (ids !== undefined) handle.abort();
    throw part.explain(error);
  }
  handle.commit();
  return ids;
}
