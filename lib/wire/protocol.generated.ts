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
  aggregate: 15,
  explain: 16,
  scan: 17,
  highlight: 18,
  analyze: 19,
  state: 20,
  stats: 21,
  get: 22,
  labelsOf: 23,
  idOf: 24,
  getMeta: 25,
  add: 26,
  update: 27,
  remove: 28,
  removeWhere: 29,
  setLabel: 30,
  relabel: 31,
  setMeta: 32,
  batch: 33,
  beginReindex: 34,
  reindexStored: 35,
  reindexMapped: 36,
  changed: 37,
  compact: 38,
  backup: 39,
  verify: 40,
} as const;

export const KeyPart = {
  number: 0,
  string: 1,
} as const;

export const RefKind = {
  id: 0,
  key: 1,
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
  ids: 11,
  defaults: 12,
  typed: 13,
} as const;

export const Interval = {
  width: 0,
  second: 1,
  minute: 2,
  hour: 3,
  day: 4,
  week: 5,
  month: 6,
  year: 7,
} as const;

export const SummaryKind = {
  top: 0,
  histogram: 1,
  stats: 2,
  percentiles: 3,
  distinct: 4,
} as const;

export const SummaryResult = {
  buckets: 0,
  values: 1,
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
  comparison: 8,
  unfinished: 16,
} as const;
