// Made by scripts/generate-protocol.js from native/wire/protocol.txt. Do not edit.

export const Op = {
  open: 0,
  exists: 1,
  destroy: 2,
  hasTokens: 3,
  close: 4,
  cancel: 5,
  holdSnapshot: 6,
  releaseSnapshot: 7,
  begin: 8,
  commit: 9,
  abort: 10,
  search: 11,
  count: 12,
  page: 13,
  labelCounts: 14,
  scan: 15,
  highlight: 16,
  analyze: 17,
  state: 18,
  stats: 19,
  get: 20,
  labelsOf: 21,
  idOf: 22,
  getMeta: 23,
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
} as const;

export const KeyPart = {
  number: 0,
  string: 1,
} as const;

export const ValueTag = {
  string: 0,
  strings: 1,
  number: 2,
  date: 3,
  boolean: 4,
  object: 5,
  list: 6,
  null: 7,
  undefined: 8,
} as const;

export const UnknownField = {
  nothing: 0,
  text: 1,
  word: 2,
} as const;

export const NodeKind = {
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

export const Event = {
  done: 0,
  failed: 1,
  progress: 2,
  warning: 3,
} as const;

export const WordFlags = {
  prefix: 1,
  droppable: 2,
  strict: 4,
} as const;
