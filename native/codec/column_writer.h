// Writes what column.h reads.
#pragma once

#include "codec/column.h"
#include "codec/sink.h"

namespace rockchuck::codec {

// A dense column.
class ColumnWriter {
public:
  void add(uint64_t value) {
    pending_.push_back(value);
    if (pending_.size() == kColumnRows) pack();
  }
  // Adds zeros until there are this many rows.
  void fill_to(Doc rows);
  // Nothing can be added after it.
  void end_block() {
    if (!pending_.empty()) pack();
  }
  size_t bytes() const { return headers_.size() + rows_.size(); }
  // Returns the column's offset, which is 0 if it has no values.
  uint64_t finish(Sink& sink);

  static uint64_t write(std::span<const uint32_t> values, Sink& sink);

private:
  void pack();

  Array<uint64_t> pending_;
  Buffer headers_;
  Buffer rows_;
  bool has_values_ = false;
};

// A column that costs what it holds: sparse if that halves its size, and else dense.
class CompactColumnWriter {
public:
  // `likely_rows` only decides how long the sparse form is kept in memory.
  explicit CompactColumnWriter(Doc likely_rows)
      : most_entries_(round_up(likely_rows + 1, kColumnRows) / 3) {}

  // Rows ascend, and the value is not zero.
  void add(Doc row, uint64_t value) {
    if (is_dense_) return add_dense(row, value);
    entries_.push_back({row, value});
    if (entries_.size() > most_entries_) become_dense();
  }
  bool empty() const { return !is_dense_ && entries_.empty(); }
  void finish(Doc rows, Sink& sink, Buffer& contents);

private:
  void add_dense(Doc row, uint64_t value) {
    if (row != next_row_) dense_.fill_to(row);
    dense_.add(value);
    next_row_ = row + 1;
  }
  void become_dense();

  size_t most_entries_;
  Array<SparseEntry> entries_;
  bool is_dense_ = false;
  ColumnWriter dense_;
  Doc next_row_ = 0;
};

// All of one field's columns.
class FieldColumnsWriter {
public:
  explicit FieldColumnsWriter(Doc rows) : rows_(rows), first_(rows), starts_(rows), more_(0) {}

  // In each of these, rows ascend. A row's further values follow each other.
  void add_first(Doc row, uint64_t value) { first_.add(row, value); }
  void add_more(Doc row, uint64_t value);
  bool empty() const { return first_.empty(); }
  void finish(Sink& sink, Buffer& contents);

private:
  Doc rows_;
  CompactColumnWriter first_;
  CompactColumnWriter starts_;
  CompactColumnWriter more_;
  Doc more_size_ = 0;
  Doc last_row_ = UINT32_MAX;
};

} // namespace rockchuck::codec
