// Everything that spans several requests as one: transactions, snapshots and a large addAll.

import { checkFunction } from '../checks.js';
import type { AddOptions, Entry } from '../types.js';
import { Op } from '../wire/protocol.generated.js';
import { Request } from '../wire/request.js';
import type { Handle } from './handle.js';
import { Writer } from './writer.js';
import {
  addAllRequest,
  appendEntry,
  checkEntries,
  checkIfAbsent,
  emptyAddRequest,
  entryCount,
  INSIDE_ADD_ALL,
} from './writes.js';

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
export class Transaction extends Writer {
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
  addAll(entries: Iterable<Entry>, options?: AddOptions): number[] {
    const request = checkOpen(this.#state, addAllRequest(entries, options));
    const isAtomic = entryCount(request) <= 1;
    try {
      return this.#handle.call(request).numbers();
    } catch (error) {
      if (!isAtomic) this.#state.failure = { error };
      throw error;
    }
  }
}

function checkOpen(state: State, request: Request): Request {
  if (state.isOver)
    throw new TypeError('This transaction is over; use tx only inside its function');
  if (state.failure) throw state.failure.error;
  return request;
}

function mustBeSynchronous(what: string): TypeError {
  return new TypeError(`The function of a ${what} must be synchronous; await before or after it`);
}

/** An async function is refused before any of it runs. */
function checkSynchronous(fn: (argument: never) => unknown, what: string): void {
  checkFunction(fn, `The argument of ${what}`);
  if (Symbol.toStringTag in fn) throw mustBeSynchronous(what);
}

function checkResult<T>(result: T, what: string): T {
  if (typeof (result as PromiseLike<unknown> | undefined)?.then === 'function') {
    throw mustBeSynchronous(what);
  }
  return result;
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

export function runTransaction<T>(handle: Handle, fn: (tx: Transaction) => T): T {
  checkSynchronous(fn, 'transaction');
  return handle.excludingWrites(INSIDE_TRANSACTION, () => {
    const state: State = { isOver: false, failure: undefined };
    let result: T;
    handle.begin();
    try {
      result = seeing(handle, true, () => fn(new Transaction(handle, state)));
      checkResult(result, 'transaction');
      if (state.failure) throw state.failure.error;
    } catch (error) {
      handle.abort();
      throw error;
    } finally {
      state.isOver = true;
    }
    handle.commit();
    return result;
  });
}

export function runSnapshot<T>(handle: Handle, fn: () => T): T {
  checkSynchronous(fn, 'snapshot');
  handle.call(Request.start(Op.holdSnapshot));
  try {
    return checkResult(seeing(handle, false, fn), 'snapshot');
  } finally {
    if (!handle.isClosed) handle.call(Request.start(Op.releaseSnapshot));
  }
}

/** One request if the entries are few; otherwise a transaction, so that memory stays flat. */
export function addInParts(handle: Handle, entries: Iterable<Entry>, options?: AddOptions) {
  const ifAbsent = checkIfAbsent(options);
  let request = emptyAddRequest(ifAbsent);
  let ids: number[] | undefined;
  try {
    handle.excludingWrites(INSIDE_ADD_ALL, () => {
      for (const entry of checkEntries(entries)) {
        if (request.textLength >= PART_TEXT_UNITS || request.numberCount >= PART_NUMBERS) {
          if (ids === undefined) handle.begin();
          ids ??= [];
          ids.push(...handle.call(request).numbers());
          request = emptyAddRequest(ifAbsent);
        }
        appendEntry(request, entry);
      }
    });
    if (ids === undefined) return handle.write(request).numbers();
    ids.push(...handle.call(request).numbers());
  } catch (error) {
    if (ids !== undefined) handle.abort();
    throw error;
  }
  handle.commit();
  return ids;
}
