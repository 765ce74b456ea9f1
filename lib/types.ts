import type { ErrorCode } from './errors.js';

/** Keys sort part by part, numbers before strings. `'a'` and `['a']` are one key. */
export type Key = string | number | readonly (string | number)[];

/** At the top of a document, `null` and `undefined` are left out. */
export type Value =
  | string
  | number
  | boolean
  | Date
  | null
  | undefined
  | readonly Value[]
  | { [name: string]: Value };

export type Fields = Record<string, Value>;

export interface Entry {
  fields: Record<string, Value>;
  labels?: readonly string[];
  key?: Key;
}

export interface Document {
  id: number;
  key?: (string | number)[];
  fields: Record<string, Value>;
  labels: string[];
}

/** Half-open UTF-16 offsets. */
export type Range = [start: number, end: number];

export interface Snippet {
  text: string;
  ranges: Range[];
}

export interface Hit extends Document {
  snippet?: Snippet;
}

export interface Page {
  hits: Hit[];
  /** The `cursor` of the following page; `undefined` at the end. */
  next: string | undefined;
}

export interface KeyedId {
  key: (string | number)[];
  id: number;
}

export type Order = 'newest' | 'oldest';
export type Durability = 'full' | 'relaxed';
export type FieldKind = 'text' | 'number' | 'date' | 'keyword' | 'boolean';

export interface TemporaryOptions {
  /** `'full'`: a write is on disk when it returns. `'relaxed'`: it survives a process's crash. */
  durability?: Durability;
  /** How long a write waits for another writer before `BUSY`. Default 30,000. */
  lockTimeoutMs?: number;
  /**
   * Where a bare word is looked for. Default: every text field. `'*'` is every text, keyword and
   * number field.
   */
  defaultFields?: readonly string[] | '*';
  /** The names that typed text may use before a colon. Default: every field. */
  fields?: readonly string[];
  /** The IANA zone of dates typed in queries. Default `'UTC'`. */
  timeZone?: string;
  /** Whether text fields are kept for `get` and `page`. Fixed at creation; default true. */
  store?: boolean;
  /** Fields that match exactly, and serve `collapse` and `distinct`. The index keeps them. */
  keywords?: readonly string[];
  /** Whether `cafe` finds `café`. Fixed at creation; default true. */
  foldAccents?: boolean;
}

export interface OpenOptions extends TemporaryOptions {
  mustExist?: boolean;
  readOnly?: boolean;
}

export interface ParseOptions
  extends Pick<TemporaryOptions, 'defaultFields' | 'fields' | 'timeZone'> {
  /** Throw `PARSE` at a mistake instead of repairing it. */
  strict?: boolean;
}

export interface AddOptions {
  /** If the key is in use, give its id and change nothing. */
  ifAbsent?: boolean;
}

export interface IterateOptions {
  order?: Order;
}

export interface SearchOptions extends IterateOptions {
  limit?: number;
  /** Only ids below this one. */
  before?: number;
  /** Only ids above this one. */
  after?: number;
}

export interface CountOptions {
  /** Count the values of this keyword field instead of documents. */
  distinct?: string;
}

export interface PageOptions extends IterateOptions {
  /** Default 20. */
  limit?: number;
  /** The `next` of the previous page. */
  cursor?: string;
  /** A number or date field; `'newest'` is then highest first. */
  orderBy?: string;
  /** A keyword field: one hit for each of its values. */
  collapse?: string;
  /** A text field to take each hit's snippet from. */
  snippet?: string;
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

export interface ScanOptions extends Bounds<Key> {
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

export interface Progress {
  done: number;
  total: number;
}

export interface TaskOptions extends WaitOptions {
  onProgress?: (progress: Progress) => void;
}

export interface Stats {
  documents: number;
  /** Deleted documents whose space a merge has yet to reclaim. */
  deleted: number;
  segments: number;
  unsealedSegments: number;
  bytes: number;
  formatVersion: number;
  /** In all processes. */
  openHandles: number;
  store: boolean;
  foldAccents: boolean;
  /** The vector instructions in use. */
  kernels: string;
  /** The last failure of sealing, merging or syncing in any process, until a `compact` succeeds. */
  backgroundError: { code: ErrorCode; message: string; time: Date } | undefined;
  fields: Record<string, FieldKind>;
}

/** A word or phrase of a query. `field` is `undefined` for a bare one. */
export interface Term {
  field: string | undefined;
  text: string;
}
