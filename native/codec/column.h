// One 64-bit value for each row, with zero meaning none. Rows come in blocks that know their least
// and greatest value, so that ranges and sorting can pass whole blocks by.
//
// A dense column stores a header and packed values for every block. A sparse one stores only the
// rows that have a value, and works a block out when it is asked for.
#pragma once

#include "base/ids.h"
#include "base/varint.h"
#include "codec/bit_packing.h"
#include "codec/source.h"

namespace rockchuck::codec {

inline constexpr Doc kColumnRows = 256;
inline constexpr unsigned kRawWidth = 64;

struct [[gnu::packed]] SparseEntry {
  Doc row;
  uint64_t value;
};

// A row holds (value - least) >> shift, plus one unless the block is full; or, at kRawWidth, the
// value itself, which is what the live segment writes.
struct ColumnLayout {
  uint32_t word; // where the rows begin, in 8-byte words from the column's base
  uint8_t width;
  uint8_t shift;
  uint8_t full;
  uint8_t unused;
};

struct ColumnHeader {
  uint64_t least; // both leave out zeros; `greatest` is zero if there is nothing else
  uint64_t greatest;
  alignas(8) ColumnLayout layout;
};

// Of the values in some rows. `greatest` is zero if there are none.
struct ValueBounds {
  uint64_t least = UINT64_MAX;
  uint64_t greatest = 0;
  bool is_full = false; // every row has a value
};

class ColumnBlock {
public:
  ColumnBlock() = default;
  ColumnBlock(const ColumnHeader& header, const uint8_t* rows) : header_(header), rows_(rows) {}
  explicit ColumnBlock(std::span<const SparseEntry> entries) : entries_(entries) {}

  uint64_t at(Doc row) const {
    if (rows_ == nullptr) return sparse_at(row);
    const ColumnLayout& layout = header_.layout;
    const size_t place = row % kColumnRows;
    if (layout.width == kRawWidth) return load<uint64_t>(rows_ + place * 8);
    const uint64_t code = read_bits(rows_, place * layout.width, layout.width) + layout.full;
    return code == 0 ? 0 : header_.least + ((code - 1) << layout.shift);
  }

  // Writes the values of the first rows that are in this block, and returns how many those are.
  size_t read(std::span<const Doc> rows, uint64_t* values) const;
  // A bit for each of the 64 rows from `first` whose value is from `least`, above 0, to `greatest`.
  uint64_t within(Doc first, uint64_t least, uint64_t greatest) const;
  bool is_full() const { return header_.layout.full != 0; }

private:
  uint64_t sparse_at(Doc row) const;

  ColumnHeader header_{};
  const uint8_t* rows_ = nullptr;
  std::span<const SparseEntry> entries_;
};

class Column {
public:
  // No values at all.
  Column() = default;
  Column(const Source& source, uint64_t headers, uint64_t base)
      : source_(&source), offset_(headers), base_(base) {}
  // As a ColumnWriter wrote it; offset 0 stands for no column.
  static Column sealed(const Source& source, uint64_t offset, uint64_t rows) {
    if (offset == 0) return {};
    return {source, offset, offset + divide_up(rows, kColumnRows) * sizeof(ColumnHeader)};
  }
  // Entries in order of row.
  static Column sparse(const Source& source, uint64_t offset, uint64_t entries);
  // Reads what a CompactColumnWriter put into a table of contents.
  static Column compact(const Source& source, ByteReader& contents, uint64_t rows);

  explicit operator bool() const { return source_ != nullptr; }

  // Both are those of the block that holds `row`, in a column that has values.
  ColumnHeader header(Doc row) const {
    if (entries_ != 0) return sparse_header(row);
    return source_->read<ColumnHeader>(offset_ + row / kColumnRows * sizeof(ColumnHeader));
  }
  ColumnBlock block(Doc row) const {
    if (entries_ != 0) return ColumnBlock(entries_of_block(row));
    const ColumnHeader head = header(row);
    const ColumnLayout& layout = head.layout;
    if ((layout.width > kMaxPackedWidth && layout.width != kRawWidth) || layout.shift >= 64) {
      source_->damaged("a column has an impossible width");
    }
    const size_t size = size_t{layout.width} * kColumnRows / 8;
    return {head, source_->read(base_ + uint64_t{layout.word} * 8, size).data()};
  }
  uint64_t at(Doc row) const { return source_ == nullptr ? 0 : block(row).at(row); }

  // Writes the value of each of the ascending rows. Returns whether none is zero.
  bool read(std::span<const Doc> rows, uint64_t* values) const;

  // Of the blocks that hold the rows from `begin` up to `end`.
  ValueBounds bounds(Doc begin, Doc end) const {
    ValueBounds all{.is_full = source_ != nullptr};
    for (Doc row = begin / kColumnRows * kColumnRows; source_ != nullptr && row < end;
         row += kColumnRows) {
      const ColumnHeader head = header(row);
      if (head.greatest != 0) all.least = std::min(all.least, head.least);
      all.greatest = std::max(all.greatest, head.greatest);
      all.is_full = all.is_full && head.layout.full != 0;
    }
    return all;
  }
  // Calls visit(row, value) for the rows below `end` that have a value, in order.
  template <class Visit> void for_each(Doc end, Visit visit) const {
    Doc next = 0;
    for (const SparseEntry entry : entries(0, entries_)) {
      if (entry.row >= end) return;
      if (entry.row < std::exchange(next, entry.row + 1))
        source_->damaged("a column is out of order");
      if (entry.value != 0) visit(entry.row, entry.value);
    }
    for (Doc first = 0; source_ != nullptr && entries_ == 0 && first < end; first += kColumnRows) {
      const ColumnBlock values = block(first);
      for (Doc row = first; row < std::min(end, first + kColumnRows); ++row) {
        if (const uint64_t value = values.at(row)) visit(row, value);
      }
    }
  }

private:
  std::span<const SparseEntry> entries(uint32_t begin, uint32_t end) const;
  std::span<const SparseEntry> entries_of_block(Doc row) const;
  ColumnHeader sparse_header(Doc row) const;

  const Source* source_ = nullptr;
  uint64_t offset_ = 0; // of the headers or the entries
  uint64_t base_ = 0;
  uint32_t entries_ = 0; // 0 if it is dense
};

// Reads a column's values, and is quick for rows that are close to each other.
class ColumnCursor {
public:
  explicit ColumnCursor(const Column& column) : column_(column) {}

  uint64_t at(Doc row) {
    if (!column_) return 0;
    if (row / kColumnRows != number_) [[unlikely]] {
      block_ = column_.block(row);
      number_ = row / kColumnRows;
    }
    return block_.at(row);
  }

private:
  Column column_;
  ColumnBlock block_;
  Doc number_ = UINT32_MAX;
};

// The values of a field after each document's first, for the documents that have several.
struct MoreValues {
  // By row: one more than the place in `values` where its own begin.
  Column starts;
  // Each row's values, and then a zero.
  Column values;
  Doc size = 0; // of `values`

  explicit operator bool() const { return static_cast<bool>(starts); }
};

// Reads them, and is quick for rows that are close to each other.
class MoreValuesCursor {
public:
  explicit MoreValuesCursor(const MoreValues& more)
      : starts_(more.starts), values_(more.values), size_(more.size) {}

  template <class Visit> void for_each(Doc row, Visit visit) {
    for_each_from(starts_.at(row), visit);
  }
  // `start` is a value of `starts`.
  template <class Visit> void for_each_from(uint64_t start, Visit visit) {
    for (uint64_t at = start - 1; at < size_; ++at) {
      const uint64_t value = values_.at(static_cast<Doc>(at));
      if (value == 0) return;
      visit(value);
    }
  }

private:
  ColumnCursor starts_;
  ColumnCursor values_;
  Doc size_;
};

// Maps a number to a column value of the same order. Never zero, since NaN is refused.
inline uint64_t ordered_bits(double number) {
  constexpr uint64_t kSign = uint64_t{1} << 63;
  const auto bits = std::bit_cast<uint64_t>(number + 0.0); // -0 becomes 0
  return (bits & kSign) != 0 ? ~bits : bits | kSign;
}

inline double number_of(uint64_t ordered) {
  constexpr uint64_t kSign = uint64_t{1} << 63;
  return std::bit_cast<double>((ordered & kSign) != 0 ? ordered ^ kSign : ~ordered);
}

} // namespace rockchuck::codec
