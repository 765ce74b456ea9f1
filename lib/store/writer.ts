import type { Document, FieldName, GetOptions, Key, Ref, Selected } from '../types.js';
import { readOptionalDocument, writeRef } from '../wire/documents.js';
import { checkKey, writeKey } from '../wire/keys.js';
import { Op } from '../wire/protocol.generated.js';
import type { Reply } from '../wire/reply.js';
import type { Request } from '../wire/request.js';
import type { Handle } from './handle.js';
import { getRequest } from './reads.js';
import { Writes, writeMetaName } from './writes.js';

/**
 * What an index and a transaction have in common: the synchronous writes, each a commit or a part
 * of one, and the lookups that see a transaction's writes so far.
 */
export abstract class Writer<F extends object> extends Writes<F, 'now'> {
  readonly #handle: Handle;
  readonly #startLookup: (op: number) => Request;

  protected constructor(
    handle: Handle,
    send: (request: Request) => Reply,
    startLookup: (op: number) => Request,
  ) {
    super(handle, (build, read) => read(send(build())));
    this.#handle = handle;
    this.#startLookup = startLookup;
  }

  get<Names extends FieldName<F> = never>(
    ref: Ref,
    options?: GetOptions<Names>,
  ): Document<Selected<F, Names>> | undefined {
    const request = getRequest(this.#startLookup(Op.get), this.#handle, ref, options, 'now');
    return readOptionalDocument(this.#handle.call(request));
  }

  /** Sorted. An unknown or deleted document has none. */
  labelsOf(ref: Ref): string[] {
    const reply = this.#handle.call(writeRef(this.#startLookup(Op.labelsOf), ref));
    return reply.flag() ? reply.strings() : [];
  }

  idOf(key: Key): number | undefined {
    const parts = checkKey(key);
    return this.#handle.call(writeKey(this.#startLookup(Op.idOf), parts)).number() || undefined;
  }

  getMeta(name: string): string | undefined {
    return this.#handle.call(writeMetaName(this.#startLookup(Op.getMeta), name)).optionalString();
  }
}
