import type { Query } from '../query/query.js';
import type {
  AddOptions,
  CountOptions,
  Entry,
  LabelChanges,
  Page,
  PageOptions,
  SearchOptions,
} from '../types.js';
import { Op } from '../wire/protocol.generated.js';
import type { Handle } from './handle.js';
import * as reads from './reads.js';
import { readOnlyId } from './writer.js';
import * as writes from './writes.js';

/**
 * An index's calls, off the event loop. Arguments are read at the call. A handle's writes commit in
 * call order, and those in flight together share one flush.
 */
export class IndexPromises {
  readonly #handle: Handle;

  constructor(handle: Handle) {
    this.#handle = handle;
  }

  async search(query: Query | string, options?: SearchOptions): Promise<number[]> {
    const request = reads.searchRequest(this.#handle, query, options);
    return (await this.#handle.submit(request)).numbers();
  }

  async count(query: Query | string, options?: CountOptions): Promise<number> {
    const request = reads.countRequest(this.#handle, query, options);
    return (await this.#handle.submit(request)).number();
  }

  async page(query: Query | string, options?: PageOptions): Promise<Page> {
    const { request, read } = reads.pageRequest(this.#handle, query, options);
    return read(await this.#handle.submit(request));
  }

  async labelCounts(query?: Query | string): Promise<Map<string, number>> {
    const request = reads.labelCountsRequest(this.#handle, query);
    return reads.readLabelCounts(await this.#handle.submit(request));
  }

  async add(entry: Entry, options?: AddOptions): Promise<number> {
    return readOnlyId(await this.#handle.submitWrite(writes.addRequest(entry, options)));
  }

  async addAll(entries: Iterable<Entry>, options?: AddOptions): Promise<number[]> {
    const request = this.#handle.excludingWrites(writes.INSIDE_ADD_ALL, () =>
      writes.addAllRequest(entries, options),
    );
    return (await this.#handle.submitWrite(request)).numbers();
  }

  async delete(id: number): Promise<boolean> {
    return (await this.#handle.submitWrite(writes.idRequest(Op.remove, id))).flag();
  }

  async deleteWhere(query: Query | string): Promise<number> {
    const request = writes.strictQueryRequest(Op.removeWhere, this.#handle, query);
    return (await this.#handle.submitWrite(request)).number();
  }

  async addLabel(id: number, label: string): Promise<void> {
    await this.#handle.submitWrite(writes.setLabelRequest(id, label, true));
  }

  async removeLabel(id: number, label: string): Promise<void> {
    await this.#handle.submitWrite(writes.setLabelRequest(id, label, false));
  }

  async relabel(query: Query | string, changes: LabelChanges): Promise<number> {
    const request = writes.relabelRequest(this.#handle, query, changes);
    return (await this.#handle.submitWrite(request)).number();
  }

  async setMeta(name: string, text: string): Promise<void> {
    await this.#handle.submitWrite(writes.setMetaRequest(name, text));
  }
}
