import type { Query } from '../query/query.js';
import type { AddOptions, Entry, LabelChanges } from '../types.js';
import { Op } from '../wire/protocol.js';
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
} from './writes.js';

export function readOnlyId(reply: Reply): number {
  reply.number();
  return reply.number();
}

/** The synchronous writes: each a commit on an index, and a part of one on a transaction. */
export abstract class Writer {
  readonly #handle: Handle;
  readonly #send: (request: Request) => Reply;

  protected constructor(handle: Handle, send: (request: Request) => Reply) {
    this.#handle = handle;
    this.#send = send;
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
