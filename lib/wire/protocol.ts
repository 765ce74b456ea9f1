// The numbers of native/wire/protocol.h, which describes every request and reply.

export const Op = {
  open: 0,
  exists: 1,
  destroy: 2,
  hasTokens: 3,
  close: 4,
  cancel: 5,
  search: 6,
  count: 7,
  page: 8,
  labelCounts: 9,
  get: 10,
  labelsOf: 11,
  idOf: 12,
  scan: 13,
  getMeta: 14,
  highlight: 15,
  analyze: 16,
  state: 17,
  stats: 18,
  holdSnapshot: 19,
  releaseSnapshot: 20,
  begin: 21,
  commit: 22,
  abort: 23,
  add: 24,
  remove: 25,
  removeWhere: 26,
  setLabel: 27,
  relabel: 28,
  setMeta: 29,
  changed: 30,
  compact: 31,
  backup: 32,
  verify: 33,
  ownWrites: 34,
} as const;

/** Positions in a request's numbers. */
export const Header = { op: 0, handle: 1, ticket: 2, size: 3 } as const;

export const ValueTag = { string: 0, strings: 1, number: 2, date: 3 } as const;

export const Kind = {
  none: 0,
  all: 1,
  conjunction: 2,
  disjunction: 3,
  negation: 4,
  label: 5,
  word: 6,
  field: 7,
  present: 8,
  range: 9,
  key: 10,
  defaults: 11,
  typed: 12,
} as const;

export const WordFlags = { prefix: 1, droppable: 4, strict: 8 } as const;

export const UnknownField = { nothing: 0, text: 1, word: 2 } as const;

export const FIELD_KINDS = ['text', 'number', 'date', 'keyword'] as const;

export const Event = { done: 0, failed: 1, progress: 2, warning: 3 } as const;
