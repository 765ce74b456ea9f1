// The entries of an addAll in a request, and the naming of one that is refused.

import { checkFlag, checkOptions, wrongType } from '../checks.js';
import { about } from '../errors.js';
import type { AddOptions, Entry } from '../types.js';
import { refusedEntries } from '../wire/channel.js';
import { writeEntry } from '../wire/documents.js';
import type { KeyParts } from '../wire/keys.js';
import { Op } from '../wire/protocol.generated.js';
import { Header, Request } from '../wire/request.js';

const ADD_OPTIONS = ['ifAbsent'] as const;
const ENTRY_COUNT = Header.size + 1;

export const INSIDE_ADD_ALL =
  'The entries of addAll must not write to the index while they are read. ' +
  'To commit something with them, use tx.addAll in a transaction';

export function checkIfAbsent(options: AddOptions | undefined): boolean {
  return checkFlag(checkOptions(options, ADD_OPTIONS).ifAbsent, 'ifAbsent');
}

export function checkEntries<T>(entries: Iterable<T>): Iterable<T> {
  if (typeof entries !== 'object' || typeof entries?.[Symbol.iterator] !== 'function') {
    throw wrongType('entries', 'an array or another iterable', entries);
  }
  return entries;
}

export function addRequest(entry: Entry<object>, options: AddOptions | undefined): Request {
  const request = Request.start(Op.add).flag(checkIfAbsent(options)).number(1);
  writeEntry(request, entry);
  return request;
}

function aboutEntry(error: unknown, position: number, key: unknown): unknown {
  const parts = [key].flat();
  const isKey =
    parts.length > 0 && parts.every((part) => ['string', 'number'].includes(typeof part));
  const shown = isKey
    ? ` (key ${JSON.stringify(parts.length === 1 ? parts[0] : parts).slice(0, 200)})`
    : '';
  return about(`Entry ${position}${shown}`, error, { entry: position });
}

export class Additions {
  readonly request: Request;
  readonly #keys: (KeyParts | undefined)[] = [];
  readonly #first: number;

  /** `first` is the position among the caller's entries at which these begin. */
  constructor(ifAbsent: boolean, first = 0) {
    this.request = Request.start(Op.add).flag(ifAbsent).number(0);
    this.#first = first;
  }

  static of(entries: Iterable<Entry<object>>, options: AddOptions | undefined): Additions {
    const additions = new Additions(checkIfAbsent(options));
    for (const entry of checkEntries(entries)) additions.append(entry);
    return additions;
  }

  get count(): number {
    return this.#keys.length;
  }

  append(entry: Entry<object>): void {
    try {
      this.request.fill(ENTRY_COUNT, this.#keys.push(writeEntry(this.request, entry)));
    } catch (error) {
      throw aboutEntry(error, this.#first + this.count, entry?.key);
    }
  }

  /** Names the entry, if the error refuses one of these. `before` others came first in the request. */
  explain(error: unknown, before = 0): unknown {
    const position = (refusedEntries.get(error as object) ?? -1) - before;
    if (position < 0 || position >= this.count) return error;
    refusedEntries.delete(error as object);
    return aboutEntry(error, this.#first + position, this.#keys[position]);
  }
}
