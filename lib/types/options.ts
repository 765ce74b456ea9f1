// The options of every call. `F` is the type of an index's fields, and `Name` that of their names.

import type { Document, Fields, Key } from './documents.js';
import type { Progress } from './reports.js';

export type Order = 'newest' | 'oldest';
export type Durability = 'full' | 'relaxed';

export interface TemporaryOptions<Name = string> {
  /** `'full'`: a write is on disk when it returns. `'relaxed'`: it survives a process's crash. */
  durability?: Durability;
  /** How long a write waits for another writer before `BUSY`. Default 30,000. */
  lockTimeoutMs?: number;
  /**
   * Where a bare word is looked for. Default: every text field. `'*'` is every text, keyword and
   * number field.
   */
  defaultFields?: readonly (Name | '*')[] | '*';
  /** The names that typed text may use before a colon. Default: every field. */
  fields?: readonly string[];
  /** The labels that typed text may use; a final `*` makes a prefix. Default: every label. */
  labels?: readonly string[];
  /** The IANA zone of dates typed in queries. Default `'UTC'`. */
  timeZone?: string;
  /** Whether text fields are kept for `get` and `page`. Fixed at creation; default true. */
  store?: boolean;
  /** Fields that match exactly, and serve `collapse` and `distinct`. The index keeps them. */
  keywords?: readonly Name[];
  /** Whether `cafe` finds `café`. Only `reindex` changes it; default true. */
  foldAccents?: boolean;
  /** The `timeoutMs` of reads that give none. */
  timeoutMs?: number;
}

export interface OpenOptions<Name = string> extends TemporaryOptions<Name> {
  mustExist?: boolean;
  readOnly?: boolean;
}

export interface ParseOptions
  extends Pick<TemporaryOptions, 'defaultFields' | 'fields' | 'labels' | 'timeZone'> {
  /** Throw `PARSE` at a mistake instead of repairing it. */
  strict?: boolean;
  /** For search as you type: the last word is a prefix, and an unfinished part is dropped. */
  typing?: boolean;
}

export interface AddOptions {
  /** If the key is in use, give its id and change nothing. */
  ifAbsent?: boolean;
}

export interface ReadOptions {
  /** Stop the work after this long, and throw `TIMEOUT`. */
  timeoutMs?: number;
}

export interface GetOptions<Names = string> extends ReadOptions {
  /** The fields to return. Default: all. */
  select?: readonly Names[];
}

export interface LabelCountsOptions extends ReadOptions {
  /** Only the labels that begin so. */
  prefix?: string;
}

export interface IterateOptions extends ReadOptions {
  order?: Order;
}

export interface SearchOptions extends IterateOptions {
  limit?: number;
  /** Only ids below this one. */
  before?: number;
  /** Only ids above this one. */
  after?: number;
}

export interface CountOptions<Name = string> extends ReadOptions {
  /** Count the values of this keyword field instead of documents. */
  distinct?: Name;
}

export type SortField<Name = string> = readonly [field: Name, direction: 'asc' | 'desc'];

export interface PageOptions<Name = string, Names = Name>
  extends IterateOptions,
    GetOptions<Names> {
  /** Default 20. */
  limit?: number;
  /** The `next` of the previous page. */
  cursor?: string;
  /** Hits to skip, for numbered pages. */
  offset?: number;
  /** With a single name, `'newest'` is highest first. In a list, `order` only settles ties. */
  orderBy?: Name | readonly SortField<Name>[];
  /** A keyword field: one hit for each of its values. */
  collapse?: Name;
  /** A text field for each hit's `snippet`, or a list of them for its `snippets`. */
  snippet?: Name | readonly Name[];
}

export interface Changes<F = Fields> {
  /** These replace the top-level fields of the same names, and `null` removes one. */
  fields?: { [Name in keyof F]?: F[Name] | null };
  addLabels?: readonly string[];
  removeLabels?: readonly string[];
}

export interface ReindexOptions<F = Fields> {
  /** These replace the index's keywords. */
  keywords?: readonly string[];
  foldAccents?: boolean;
  /** Gives a document's new fields. */
  map?: (fields: F, document: Document<F>) => object;
  onProgress?: (progress: Progress) => void;
}

export interface LabelChanges {
  add?: readonly string[];
  remove?: readonly string[];
}

/** `from` ≤ x < `to`. */
export interface Bounds<T> {
  from?: T;
  to?: T;
}

export interface ScanOptions extends Bounds<Key>, ReadOptions {
  /** The bounds apply to the rest of the key after this. */
  prefix?: Key;
  reverse?: boolean;
  limit?: number;
}

export interface WaitOptions {
  signal?: AbortSignal;
}

export interface WatchOptions extends WaitOptions {
  /** Start after this id instead of at the call. */
  after?: number;
}

export interface TaskOptions extends WaitOptions {
  onProgress?: (progress: Progress) => void;
}
