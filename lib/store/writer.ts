import { checkInteger } from '../checks.js';
import type { Query } from '../query/query.js';
import type { AddOptions, Document, Entry, Key, LabelChanges } from '../types.js';
import { readDocument } from '../wire/documents.js';
import { checkKey, writeKey } from '../wire/keys.js';
import { Op } from '../wire/protocol.generated.js';
import type { Reply } from '../wire/reply.js';
import type { Request } from '../wire/request.js';
import type { Handle } from './handle.js';
import {
  addRequest,
  idRequest,
  relabelRequest,
  setLabelRequest,
  setMetaRequest,
  strictQueryRequest,
  writeMetaName,
} from './writes.js';

export function readOnlyId(reply: Reply): number {
  reply.number();
  return reply.number();
}

/**
 * What an index and a transaction have in common: the synchronous writes, each a commit or a part
 * of one, and the lookups that see a transaction's writes so far.
 */
export abstract class Writer {
  readonly #handle: Handle;
  readonly #send: (request: Request) => Reply;
  readonly #startLookup: (op: number) => Request;

  protected constructor(
    handle: Handle,
    send: (request: Request) => Reply,
    startLookup: (op: number) => Request,
  ) {
    this.#handle = handle;
    this.#send = send;
    this.#startLookup = startLookup;
  }

  get(id: number): Document | undefined {
    const reply = this.#handle.call(this.#startLookup(Op.get).number(checkInteger(id, 'An id')));
    return reply.flag() ? readDocument(reply) : undefined;
  }

  /** Sorted. An unknown or deleted id has none. */
  labelsOf(id: number): string[] {
    const request = this.#startLookup(Op.labelsOf).number(checkInteger(id, 'An id'));
    const reply = this.#handle.call(request);
    return reply.flag() ? reply.strings() : [];
  }

  idOf(key: Key): number | undefined {
    const parts = checkKey(key);
    return this.#handle.call(writeKey(this.#startLookup(Op.idOf), parts)).number() || undefined;
  }

  getMeta(name: string): string | undefined {
    return this.#handle.call(writeMetaName(this.#startLookup(Op.getMeta), name)).optionalString();
  }

  /** Adds a document, replacing any that has the same key, and gives its id. */
  add(entry: Entry, options?: AddOptions): number {
    return readOnlyId(this.#send(addRequest(entry, options)));
  }

  /** Adds all of the entries or none, and gives their ids. */
  abstract addAll(entries: Iterable<Entry>, options?: AddOptions): number[];

  /** Whether there was such a document. */
  delete(id: number): boolean {
    return this.#send(idRequest(Op.remove, id)).flag();
  }

  /** Deletes every match, and gives their number. Text is parsed strictly. */
  deleteWhere(query: Query | string): number {
    return this.#send(strictQueryRequest(Op.removeWhere, this.#handle, query)).number();
  }

  /** Throws `NOT_FOUND` for an unknown or deleted id. */
  addLabel(id: number, label: string): void {
    this.#send(setLabelRequest(id, label, true));
  }

  /** Throws `NOT_FOUND` for an unknown or deleted id. */
  removeLabel(id: number, label: string): void {
    this.#send(setLabelRequest(id, label, false));
  }

  /** Changes the labels of every match, and gives how many changed. Text is parsed strictly. */
  relabel(query: Query | string, changes: LabelChanges): number {
    return this.#send(relabelRequest(this.#handle, query, changes)).number();
  }

  /** Keeps a small text beside the documents, such as the position reached in a feed. */
  setMeta(name: string, text: string): void {
    this.#send(setMetaRequest(name, text));
  }
}
