import { limits } from '../addon.js';
import {
  checkBound,
  checkFlag,
  checkFunction,
  checkInteger,
  checkOptions,
  checkSignal,
  checkString,
  checkTimeout,
} from '../checks.js';
import { nodeOf, parseWith, type Query } from '../query/query.js';
import { checkSyntax } from '../query/syntax.js';
import type * as types from '../types.js';
import { call } from '../wire/channel.js';
import { checkKeyRange } from '../wire/keys.js';
import { writeName, writeText } from '../wire/names.js';
import { Op } from '../wire/protocol.generated.js';
import { Request } from '../wire/request.js';
import { Aggregation } from './aggregation.js';
import { Handle } from './handle.js';
import { iterateIds, iterateKeys, waitForChange, watchIds } from './iterators.js';
import { checkDirectory, openDirectory, openTemporary } from './opening.js';
import { pageRequest } from './pages.js';
import { IndexPromises } from './promises.js';
import * as reads from './reads.js';
import { runReindex } from './reindex.js';
import { addInParts, runSnapshot, runTransaction, type Transaction } from './transaction.js';
import { Writer } from './writer.js';

const SCAN_OPTIONS = ['prefix', 'from', 'to', 'reverse', 'limit', 'timeoutMs'] as const;

/**
 * A search index in a directory, which any number of processes and threads may have open at once.
 * Every call sees one committed state. `F` types its documents' fields, for the compiler only.
 */
export class Index<F extends object = types.Fields> extends Writer<F> {
  readonly #handle: Handle;
  readonly #promises: IndexPromises<F>;

  private constructor(handle: Handle) {
    if (!(handle instanceof Handle)) throw new TypeError('Open an index with Index.open(dir)');
    super(
      handle,
      (request) => handle.write(request),
      (op) => Request.start(op).flag(handle.seesOwnWrites),
    );
    this.#handle = handle;
    this.#promises = new IndexPromises(handle);
  }

  /** Opens the index in a directory, creating both if need be. */
  static open<F extends object = types.Fields>(
    dir: string | URL,
    options?: types.OpenOptions<NoInfer<types.FieldName<F>>>,
  ): Index<F> {
    return new Index(openDirectory(dir, options));
  }

  /** A fresh relaxed index that is removed on close. Other processes may open its `path`. */
  static temporary<F extends object = types.Fields>(
    options?: types.TemporaryOptions<NoInfer<types.FieldName<F>>>,
  ): Index<F> {
    return new Index(openTemporary(options));
  }

  static exists(dir: string | URL): boolean {
    return call(Request.start(Op.exists).string(checkDirectory(dir))).flag();
  }

  /** Removes the index's own files. Throws `BUSY` while it is open anywhere. */
  static destroy(dir: string | URL): void {
    call(Request.start(Op.destroy).string(checkDirectory(dir)));
  }

  /** Safe twice, and with work in flight. Never needed for data to survive. */
  close(): void {
    this.#handle.close();
  }

  [Symbol.dispose](): void {
    this.close();
  }

  /** The directory, as an absolute path. */
  get path(): string {
    return this.#handle.path;
  }

  /** The number of live documents. */
  get size(): number {
    return reads.fetchState(this.#handle).size;
  }

  /** A number that rises with each commit by any process. */
  get version(): number {
    return reads.fetchState(this.#handle).version;
  }

  get promises(): IndexPromises<F> {
    return this.#promises;
  }

  addAll(entries: Iterable<types.Entry<F>>, options?: types.AddOptions): number[] {
    return addInParts(this.#handle, entries, options);
  }

  /**
   * Runs `fn` as the only writer, and commits all that it wrote through `tx`, or on a throw none.
   * `get`, `idOf`, `labelsOf` and `getMeta` see its writes so far. Queries see the index as it was found.
   */
  transaction<T>(fn: (tx: Transaction<F>) => T): T {
    return runTransaction(this.#handle, fn);
  }

  /** Builds the index again in place, as one commit, with the kinds of fields fixed afresh. */
  reindex<Old = F>(options?: types.ReindexOptions<Old>): void {
    runReindex(this.#handle, options);
  }

  /** Runs `fn` with all of its reads seeing one state. */
  snapshot<T>(fn: () => T): T {
    return runSnapshot(this.#handle, fn);
  }

  /** `Query.parse` with this handle's `fields`, `labels` and `timeZone`. */
  parse(text: string, options?: Pick<types.ParseOptions, 'strict' | 'typing'>): Query {
    const { strict, typing } = checkSyntax(checkOptions(options, ['strict', 'typing']));
    return parseWith(text, { ...this.#handle.syntax, strict, typing });
  }

  /** The ids of the matches, newest first unless `order` says otherwise. */
  search(query: Query | string, options?: types.SearchOptions): number[] {
    return this.#handle.call(reads.searchRequest(this.#handle, query, options, 'now')).numbers();
  }

  /** The matches among the documents there are now, lazily. The caller may write between steps. */
  iterate(query: Query | string, options?: types.IterateOptions): IterableIterator<number> {
    const handle = this.#handle;
    const { order, timeoutMs } = checkOptions(options, ['order', 'timeoutMs']);
    const node = nodeOf(query, handle.syntax);
    const { lastId } = reads.fetchState(handle);
    return iterateIds(
      handle,
      node,
      reads.isOldestFirst(order),
      0,
      lastId,
      checkTimeout(timeoutMs, handle.timeoutMs),
    );
  }

  /** The exact number of matches. */
  count(query: Query | string, options?: types.CountOptions<types.FieldName<F>>): number {
    return this.#handle.call(reads.countRequest(this.#handle, query, options, 'now')).number();
  }

  /** A page of matching documents, and a cursor for the next that is good in any process. */
  page<Names extends types.FieldName<F> = never>(
    query: Query | string,
    options?: types.PageOptions<types.FieldName<F>, Names>,
  ): types.Page<types.Selected<F, Names>> {
    const { request, read } = pageRequest(this.#handle, query, options, 'now');
    return read(this.#handle.call(request));
  }

  /** Exact summaries of the matches, under the names that they were given. */
  aggregate<const S extends types.Summaries<F>>(
    query: Query | string,
    summaries: S,
    options?: types.AggregateOptions,
  ): types.Aggregate<F, S> {
    const aggregation = new Aggregation(this.#handle, query, summaries, options, 'now');
    let result: types.Aggregate<F, S> | undefined;
    while (!result) result = aggregation.read(this.#handle.call(aggregation.request()));
    return result;
  }

  /** How typed text is understood, with each repair and each part that cannot match. */
  explain(query: Query | string, options?: types.ReadOptions): types.Explanation {
    const { request, read } = reads.explainRequest(this.#handle, query, options, 'now');
    return read(this.#handle.call(request));
  }

  /** What the query would match in `text`, were that the value of `field`. */
  highlight(
    query: Query | string,
    field: types.FieldName<F>,
    text: string,
    options?: types.ReadOptions,
  ): types.Range[] {
    const { timeoutMs } = checkOptions(options, ['timeoutMs']);
    const request = reads.queryRequest(Op.highlight, this.#handle, query, timeoutMs);
    const textEnd = writeName(request, field, 'field').textLength + limits.documentBytes;
    writeText(request, checkString(text, 'text'), textEnd);
    return reads.readRanges(this.#handle.call(request));
  }

  /** The tokens that the index sees in a text. */
  analyze(text: string): string[] {
    const request = Request.start(Op.analyze);
    writeText(request, checkString(text, 'text'), limits.documentBytes);
    return this.#handle.call(request).strings();
  }

  /** How many documents, or how many matches of the query, have each label. */
  labelCounts(query?: Query | string, options?: types.LabelCountsOptions): Map<string, number> {
    const request = reads.labelCountsRequest(this.#handle, query, options, 'now');
    return reads.readLabelCounts(this.#handle.call(request));
  }

  /** Keys and their ids in key order, lazily. The caller may write between steps. */
  scan(options?: types.ScanOptions): IterableIterator<types.KeyedId> {
    const {
      prefix = [],
      from,
      to,
      reverse,
      limit,
      timeoutMs,
    } = checkOptions(options, SCAN_OPTIONS);
    const range = checkKeyRange(prefix, from, to);
    this.#handle.checkOpen();
    return iterateKeys(
      this.#handle,
      range,
      checkFlag(reverse, 'reverse'),
      checkBound(limit, 'limit'),
      checkTimeout(timeoutMs, this.#handle.timeoutMs),
    );
  }

  /** The ids of matches as any process adds them, oldest first. Abort or `close` ends it quietly. */
  watch(query: Query | string, options?: types.WatchOptions): AsyncIterableIterator<number> {
    const handle = this.#handle;
    const { lastId } = reads.fetchState(handle);
    const { after = lastId, signal } = checkOptions(options, ['after', 'signal']);
    const node = nodeOf(query, handle.syntax);
    return watchIds(handle, node, checkInteger(after, 'after'), checkSignal(signal));
  }

  /** Resolves to the current version once any process has committed past the given one. */
  async changed(version: number, options?: types.WaitOptions): Promise<number> {
    const { signal } = checkOptions(options, ['signal']);
    return waitForChange(this.#handle, checkInteger(version, 'version'), checkSignal(signal));
  }

  /** Merges everything into one segment, leaving no deleted text in any file. */
  async compact(options?: types.TaskOptions): Promise<void> {
    await this.#runTask(Request.start(Op.compact), options);
  }

  /** Copies one committed state into a new directory, while reads and writes go on. */
  async backup(dir: string | URL, options?: types.TaskOptions): Promise<void> {
    await this.#runTask(Request.start(Op.backup).string(checkDirectory(dir)), options);
  }

  /** Reads and checks every file. Rejects with `CORRUPT` if one is damaged. */
  async verify(options?: types.TaskOptions): Promise<void> {
    await this.#runTask(Request.start(Op.verify), options);
  }

  stats(): types.Stats {
    return reads.fetchStats(this.#handle);
  }

  #runTask(request: Request, options: types.TaskOptions | undefined): Promise<unknown> {
    const { signal, onProgress } = checkOptions(options, ['signal', 'onProgress']);
    if (onProgress !== undefined) checkFunction(onProgress, 'onProgress');
    return this.#handle.submitTask(request, { signal: checkSignal(signal), onProgress });
  }
}
