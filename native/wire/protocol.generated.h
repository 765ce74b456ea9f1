// Made by scripts/generate-protocol.js from native/wire/protocol.txt. Do not edit.
// clang-format off
#pragma once

#include <array>
#include <cstdint>

namespace rockchuck::wire {

enum class Op : uint8_t {
  open = 0,
  exists = 1,
  destroy = 2,
  has_tokens = 3,
  close = 4,
  cancel = 5,
  hold_snapshot = 6,
  release_snapshot = 7,
  begin = 8,
  commit = 9,
  abort = 10,
  search = 11,
  count = 12,
  page = 13,
  label_counts = 14,
  aggregate = 15,
  explain = 16,
  scan = 17,
  highlight = 18,
  analyze = 19,
  state = 20,
  stats = 21,
  get = 22,
  labels_of = 23,
  id_of = 24,
  get_meta = 25,
  add = 26,
  update = 27,
  remove = 28,
  remove_where = 29,
  set_label = 30,
  relabel = 31,
  set_meta = 32,
  batch = 33,
  begin_reindex = 34,
  reindex_stored = 35,
  reindex_mapped = 36,
  changed = 37,
  compact = 38,
  backup = 39,
  verify = 40,
};

enum class KeyPart : uint8_t {
  number = 0,
  string = 1,
};

enum class RefKind : uint8_t {
  id = 0,
  key = 1,
};

enum class ValueTag : uint8_t {
  string = 0,
  strings = 1,
  number = 2,
  date = 3,
  boolean = 4,
  object = 5,
  list = 6,
  null = 7,
  undefined = 8,
};

enum class UnknownField : uint8_t {
  nothing = 0,
  text = 1,
  word = 2,
};

enum class NodeKind : uint8_t {
  none = 0,
  all = 1,
  conjunction = 2,
  disjunction = 3,
  negation = 4,
  label = 5,
  word = 6,
  field = 7,
  present = 8,
  range = 9,
  key = 10,
  ids = 11,
  defaults = 12,
  typed = 13,
};

enum class Interval : uint8_t {
  width = 0,
  second = 1,
  minute = 2,
  hour = 3,
  day = 4,
  week = 5,
  month = 6,
  year = 7,
};

enum class SummaryKind : uint8_t {
  top = 0,
  histogram = 1,
  stats = 2,
  percentiles = 3,
  distinct = 4,
};

enum class SummaryResult : uint8_t {
  buckets = 0,
  values = 1,
};

enum class Event : uint8_t {
  done = 0,
  failed = 1,
  progress = 2,
  warning = 3,
};

enum WordFlags : uint8_t {
  prefix = 1,
  droppable = 2,
  strict = 4,
  comparison = 8,
  unfinished = 16,
};

enum class OpKind : uint8_t {
  service = 0,
  control = 1,
  read = 2,
  lookup = 3,
  write = 4,
  reindex = 5,
  task = 6,
};

// By Op.
inline constexpr std::array<OpKind, 41> kOpKinds = {
  OpKind::service, // open
  OpKind::service, // exists
  OpKind::service, // destroy
  OpKind::service, // has_tokens
  OpKind::service, // close
  OpKind::control, // cancel
  OpKind::control, // hold_snapshot
  OpKind::control, // release_snapshot
  OpKind::control, // begin
  OpKind::control, // commit
  OpKind::control, // abort
  OpKind::read, // search
  OpKind::read, // count
  OpKind::read, // page
  OpKind::read, // label_counts
  OpKind::read, // aggregate
  OpKind::read, // explain
  OpKind::read, // scan
  OpKind::read, // highlight
  OpKind::read, // analyze
  OpKind::read, // state
  OpKind::read, // stats
  OpKind::lookup, // get
  OpKind::lookup, // labels_of
  OpKind::lookup, // id_of
  OpKind::lookup, // get_meta
  OpKind::write, // add
  OpKind::write, // update
  OpKind::write, // remove
  OpKind::write, // remove_where
  OpKind::write, // set_label
  OpKind::write, // relabel
  OpKind::write, // set_meta
  OpKind::write, // batch
  OpKind::reindex, // begin_reindex
  OpKind::reindex, // reindex_stored
  OpKind::reindex, // reindex_mapped
  OpKind::task, // changed
  OpKind::task, // compact
  OpKind::task, // backup
  OpKind::task, // verify
};

} // namespace rockchuck::wire
