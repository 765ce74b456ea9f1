export type * from './types/documents.js';
export type * from './types/options.js';
export type * from './types/reports.js';
export type * from './types/summaries.js';
