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
  scan = 15,
  highlight = 16,
  analyze = 17,
  state = 18,
  stats = 19,
  get = 20,
  labels_of = 21,
  id_of = 22,
  get_meta = 23,
  add = 24,
  remove = 25,
  remove_where = 26,
  set_label = 27,
  relabel = 28,
  set_meta = 29,
  changed = 30,
  compact = 31,
  backup = 32,
  verify = 33,
};

enum class KeyPart : uint8_t {
  number = 0,
  string = 1,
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
  defaults = 11,
  typed = 12,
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
};

enum class OpKind : uint8_t {
  service = 0,
  control = 1,
  read = 2,
  lookup = 3,
  write = 4,
  task = 5,
};

// By Op.
inline constexpr std::array<OpKind, 34> kOpKinds = {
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
  OpKind::write, // remove
  OpKind::write, // remove_where
  OpKind::write, // set_label
  OpKind::write, // relabel
  OpKind::write, // set_meta
  OpKind::task, // changed
  OpKind::task, // compact
  OpKind::task, // backup
  OpKind::task, // verify
};

} // namespace rockchuck::wire
