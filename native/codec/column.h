// One 64-bit value for each row, with zero meaning none. Rows come in blocks that record their
// least and greatest value, so that ranges and sorting can pass whole blocks by.
#pragma once

#include "base/ids.h"
#include "codec/bit_packing.h"
#include "codec/sink.h"

namespace rockchuck::codec {

inline constexpr Doc kColumnRows = 256;
inline constexpr unsigned kRawWidth = 64;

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
  ColumnBlock(const ColumnHeader& header, const uint8_t* rows) : header_(header), rows_(rows) {}

  uint64_t at(Doc row) const {
    const ColumnLayout& layout = header_.layout;
    const size_t place = row % kColumnRows;
    if (layout.width == kRawWidth) return load<uint64_t>(rows_ + place * 8);
    const uint64_t code = read_bits(rows_, place * layout.width, layout.width) + layout.full;
    return code == 0 ? 0 : header_.least + ((code - 1) << layout.shift);
  }

private:
  ColumnHeader header_;
  const uint8_t* rows_;
};

class Column {
public:
  // No values at all.
  Column() = default;
  Column(const Source& source, uint64_t headers, uint64_t base)
      : source_(&source), headers_(headers), base_(base) {}
  // As a ColumnWriter wrote it; offset 0 stands for no column.
  static Column sealed(const Source& source, uint64_t offset, uint64_t rows) {
    if (offset == 0) return {};
    return {source, offset, offset + divide_up(rows, kColumnRows) * sizeof(ColumnHeader)};
  }

  explicit operator bool() const { return source_ != nullptr; }

  // Both are those of the block that holds `row`.
  ColumnHeader header(Doc row) const {
    return source_->read<ColumnHeader>(headers_ + row / kColumnRows * sizeof(ColumnHeader));
  }
  ColumnBlock block(Doc row) const {
    const ColumnHeader head = header(row);
    const ColumnLayout& layout = head.layout;
    if ((layout.width > kMaxPackedWidth && layout.width != kRawWidth) || layout.shift >= 64) {
      source_->damaged("a column has an impossible width");
    }
    const size_t size = size_t{layout.width} * kColumnRows / 8;
    return {head, source_->read(base_ + uint64_t{layout.word} * 8, size).data()};
  }
  // Of the blocks that hold the rows from `begin` up to `end`.
  ValueBounds bounds(Doc begin, Doc end) const {
    ValueBounds all{.is_full = source_ != nullptr};
    for (Doc row = begin / kColumnRows * kColumnRows; source_ != nullptr && row < end; row += kColumnRows) {
      const ColumnHeader head = header(row);
      if (head.greatest != 0) all.least = std::min(all.least, head.least);
      all.greatest = std::max(all.greatest, head.greatest);
      all.is_full = all.is_full && head.layout.full != 0;
    }
    return all;
  }
  uint64_t at(Doc row) const { return source_ == nullptr ? 0 : block(row).at(row); }

private:
  const Source* source_ = nullptr;
  uint64_t headers_ = 0;
  uint64_t base_ = 0;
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
  ColumnBlock block_{{}, nullptr};
  Doc number_ = UINT32_MAX;
};

class ColumnWriter {
public:
  void add(uint64_t value) {
    pending_.push_back(value);
    if (pending_.size() == kColumnRows) pack();
  }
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
