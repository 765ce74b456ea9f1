export { type ErrorCode, RockchuckError } from './errors.js';
export { Query } from './query/query.js';
export { snippetToHtml } from './snippet.js';
export type { Batch, BatchResult } from './store/batch.js';
export { Index } from './store/index.js';
export type { IndexPromises } from './store/promises.js';
export type { Transaction } from './store/transaction.js';
export type * from './types.js';
