import { checkSignal } from '../checks.js';
import type { Query } from '../query/query.js';
import type * as types from '../types.js';
import { readOptionalDocument } from '../wire/documents.js';
import { Op } from '../wire/protocol.generated.js';
import type { Reply } from '../wire/reply.js';
import { Request } from '../wire/request.js';
import { Additions, INSIDE_ADD_ALL } from './additions.js';
import { Aggregation } from './aggregation.js';
import { type Batch, type BatchResult, runBatch } from './batch.js';
import type { Handle } from './handle.js';
import { pageRequest } from './pages.js';
import type { With } from './reads.js';
import * as reads from './reads.js';
import { Writes } from './writes.js';

/**
 * An index's calls, off the event loop. Arguments are read at the call. A handle's writes commit in
 * call order, and those in flight together share one flush.
 */
export class IndexPromises<F extends object = types.Fields> extends Writes<F, 'later'> {
  readonly #handle: Handle;

  constructor(handle: Handle) {
    super(handle, async (build, read) => read(await handle.submitWrite(build())));
    this.#handle = handle;
  }

  async search(query: Query | string, options?: With<types.SearchOptions>): Promise<number[]> {
    const request = reads.searchRequest(this.#handle, query, options, 'later');
    return (await this.#read(request, options)).numbers();
  }

  async count(
    query: Query | string,
    options?: With<types.CountOptions<types.FieldName<F>>>,
  ): Promise<number> {
    const request = reads.countRequest(this.#handle, query, options, 'later');
    return (await this.#read(request, options)).number();
  }

  async page<Names extends types.FieldName<F> = never>(
    query: Query | string,
    options?: With<types.PageOptions<types.FieldName<F>, Names>>,
  ): Promise<types.Page<types.Selected<F, Names>>> {
    const { request, read } = pageRequest(this.#handle, query, options, 'later');
    return read(await this.#read(request, options));
  }

  async get<Names extends types.FieldName<F> = never>(
    ref: types.Ref,
    options?: With<types.GetOptions<Names>>,
  ): Promise<types.Document<types.Selected<F, Names>> | undefined> {
    const request = reads.getRequest(
      Request.start(Op.get).flag(false),
      this.#handle,
      ref,
      options,
      'later',
    );
    return readOptionalDocument(await this.#read(request, options));
  }

  async labelCounts(
    query?: Query | string,
    options?: With<types.LabelCountsOptions>,
  ): Promise<Map<string, number>> {
    const request = reads.labelCountsRequest(this.#handle, query, options, 'later');
    return reads.readLabelCounts(await this.#read(request, options));
  }

  async aggregate<const S extends types.Summaries<F>>(
    query: Query | string,
    summaries: S,
    options?: With<types.AggregateOptions>,
  ): Promise<types.Aggregate<F, S>> {
    const aggregation = new Aggregation(this.#handle, query, summaries, options, 'later');
    let result: types.Aggregate<F, S> | undefined;
    while (!result) result = aggregation.read(await this.#read(aggregation.request(), options));
    return result;
  }

  async explain(
    query: Query | string,
    options?: With<types.ReadOptions>,
  ): Promise<types.Explanation> {
    const { request, read } = reads.explainRequest(this.#handle, query, options, 'later');
    return read(await this.#read(request, options));
  }

  async addAll(entries: Iterable<types.Entry<F>>, options?: types.AddOptions): Promise<number[]> {
    const additions = this.#handle.excludingWrites(INSIDE_ADD_ALL, () =>
      Additions.of(entries, options),
    );
    try {
      return (await this.#handle.submitWrite(additions.request)).numbers();
    } catch (error) {
      throw additions.explain(error);
    }
  }

  /** Commits all the writes that `fn` queues, or none, and gives their results in order. */
  async batch(fn: (batch: Batch<F>) => unknown): Promise<BatchResult[]> {
    return runBatch(this.#handle, fn);
  }

  #read(request: Request, options: types.WaitOptions | undefined): Promise<Reply> {
    return this.#handle.submitRead(request, checkSignal(options?.signal));
  }
}
