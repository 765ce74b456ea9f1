import { limits } from '../addon.js';
import {
  checkBound,
  checkFlag,
  checkFunction,
  checkInteger,
  checkOptions,
  checkSignal,
  checkString,
} from '../checks.js';
import { nodeOf, type Query } from '../query/query.js';
import type * as types from '../types.js';
import { call } from '../wire/channel.js';
import { checkKeyRange } from '../wire/keys.js';
import { writeName, writeText } from '../wire/names.js';
import { Op } from '../wire/protocol.generated.js';
import { Request } from '../wire/request.js';
import { Handle } from './handle.js';
import { iterateIds, iterateKeys, waitForChange, watchIds } from './iterators.js';
import { checkDirectory, openDirectory, openTemporary } from './opening.js';
import { IndexPromises } from './promises.js';
import * as reads from './reads.js';
import { addInParts, runSnapshot, runTransaction, type Transaction } from './transaction.js';
import { Writer } from './writer.js';

const SCAN_OPTIONS = ['prefix', 'from', 'to', 'reverse', 'limit'] as const;

/**
 * A search index in a directory, which any number of processes and threads may have open at once.
 * Every call sees one committed state.
 */
export class Index extends Writer {
  readonly #handle: Handle;
  readonly #promises: IndexPromises;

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
  static open(dir: string | URL, options?: types.OpenOptions): Index {
    return new Index(openDirectory(dir, options));
  }

  /** A fresh relaxed index that is removed on close. Other processes may open its `path`. */
  static temporary(options?: types.TemporaryOptions): Index {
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

  get promises(): IndexPromises {
    return this.#promises;
  }

  addAll(entries: Iterable<types.Entry>, options?: types.AddOptions): number[] {
    return addInParts(this.#handle, entries, options);
  }

  /**
   * Runs `fn` as the only writer, and commits all that it wrote through `tx`, or on a throw none.
   * `get`, `idOf`, `labelsOf` and `getMeta` see its writes so far. Queries see the index as it was found.
   */
  transaction<T>(fn: (tx: Transaction) => T): T {
    return runTransaction(this.#handle, fn);
  }

  /** Runs `fn` with all of its reads seeing one state. */
  snapshot<T>(fn: () => T): T {
    return runSnapshot(this.#handle, fn);
  }

  /** The ids of the matches, newest first unless `order` says otherwise. */
  search(query: Query | string, options?: types.SearchOptions): number[] {
    return this.#handle.call(reads.searchRequest(this.#handle, query, options)).numbers();
  }

  /** The matches among the documents there are now, lazily. The caller may write between steps. */
  iterate(query: Query | string, options?: types.IterateOptions): IterableIterator<number> {
    const handle = this.#handle;
    const oldestFirst = reads.isOldestFirst(checkOptions(options, ['order']).order);
    const node = nodeOf(query, handle.syntax);
    return iterateIds(handle, node, oldestFirst, 0, reads.fetchState(handle).lastId);
  }

  /** The exact number of matches. */
  count(query: Query | string, options?: types.CountOptions): number {
    return this.#handle.call(reads.countRequest(this.#handle, query, options)).number();
  }

  /** A page of matching documents, and a cursor for the next that is good in any process. */
  page(query: Query | string, options?: types.PageOptions): types.Page {
    const { request, read } = reads.pageRequest(this.#handle, query, options);
    return read(this.#handle.call(request));
  }

  /** What the query would match in `text`, were that the value of `field`. */
  highlight(query: Query | string, field: string, text: string): types.Range[] {
    const request = reads.queryRequest(Op.highlight, this.#handle, query);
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
  labelCounts(query?: Query | string): Map<string, number> {
    return reads.readLabelCounts(this.#handle.call(reads.labelCountsRequest(this.#handle, query)));
  }

  /** Keys and their ids in key order, lazily. The caller may write between steps. */
  scan(options?: types.ScanOptions): IterableIterator<types.KeyedId> {
    const { prefix = [], from, to, reverse, limit } = checkOptions(options, SCAN_OPTIONS);
    const range = checkKeyRange(prefix, from, to);
    this.#handle.checkOpen();
    return iterateKeys(
      this.#handle,
      range,
      checkFlag(reverse, 'reverse'),
      checkBound(limit, 'limit'),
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
