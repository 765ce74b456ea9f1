// What an index or a query says about itself.

import type { ErrorCode } from '../errors.js';

export type FieldKind = 'text' | 'number' | 'date' | 'keyword' | 'boolean';

export interface Progress {
  done: number;
  total: number;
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

/** A repair, or a part of a query that cannot match. `offset` counts UTF-16 units of the text. */
export interface Warning {
  offset: number;
  message: string;
}

export interface Explanation {
  /** The text as it was understood. */
  query: string;
  warnings: Warning[];
}
