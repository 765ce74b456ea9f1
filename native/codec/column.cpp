#include "codec/column.h"

namespace rockchuck::codec {

uint64_t ColumnBlock::sparse_at(Doc row) const {
  const auto found =
      std::ranges::partition_point(entries_, [row](SparseEntry entry) { return entry.row < row; });
  return found != entries_.end() && found->row == row ? found->value : 0;
}

size_t ColumnBlock::read(std::span<const Doc> rows, uint64_t* __restrict values) const {
  const Doc first = rows[0] / kColumnRows * kColumnRows;
  const Doc end = first + kColumnRows;
  size_t count = 0;
  if (!is_full() || header_.layout.width == kRawWidth) {
    for (; count < rows.size() && rows[count] < end; ++count) values[count] = at(rows[count]);
    return count;
  }
  const unsigned width = header_.layout.width;
  const unsigned shift = header_.layout.shift;
  const uint64_t least = header_.least;
  for (; count < rows.size() && rows[count] < end; ++count) {
    values[count] = least + (read_bits(rows_, size_t{rows[count] - first} * width, width) << shift);
  }
  return count;
}

uint64_t ColumnBlock::within(Doc first, uint64_t least, uint64_t greatest) const {
  uint64_t bits = 0;
  const unsigned width = header_.layout.width;
  if (!is_full() || width == kRawWidth) {
    for (Doc row = first + 64; row-- > first;)
      bits = bits * 2 + (at(row) - least <= greatest - least ? 1 : 0);
    return bits;
  }
  const unsigned shift = header_.layout.shift;
  const uint64_t base = header_.least - least;
  size_t at = (size_t{first % kColumnRows} + 64) * width;
  for (unsigned left = 64; left > 0; --left) {
    at -= width;
    bits = bits * 2 + (base + (read_bits(rows_, at, width) << shift) <= greatest - least ? 1 : 0);
  }
  return bits;
}

bool Column::read(std::span<const Doc> rows, uint64_t* values) const {
  bool has_all = true;
  while (!rows.empty()) {
    const ColumnBlock own = block(rows[0]);
    const size_t count = own.read(rows, values);
    has_all = has_all && (own.is_full() || std::find(values, values + count, 0) == values + count);
    rows = rows.subspan(count);
    values += count;
  }
  return has_all;
}

Column Column::sparse(const Source& source, uint64_t offset, uint64_t entries) {
  if (entries == 0) return {};
  Column column(source, offset, 0);
  column.entries_ = static_cast<uint32_t>(entries);
  return column;
}

Column Column::compact(const Source& source, ByteReader& contents, uint64_t rows) {
  const uint64_t entries = contents.varint_up_to(rows);
  const uint64_t offset = contents.varint_up_to(source.size());
  return entries != 0 ? sparse(source, offset, entries) : sealed(source, offset, rows);
}

std::span<const SparseEntry> Column::entries(uint32_t begin, uint32_t end) const {
  if (begin == end) return {};
  const Bytes bytes =
      source_->read(offset_ + begin * sizeof(SparseEntry), (end - begin) * sizeof(SparseEntry));
  return {reinterpret_cast<const SparseEntry*>(bytes.data()), end - begin};
}

std::span<const SparseEntry> Column::entries_of_block(Doc row) const {
  const Doc first = row / kColumnRows * kColumnRows;
  uint32_t begin = 0;
  for (uint32_t size = entries_; size > 0;) {
    const uint32_t half = size / 2;
    const bool is_before =
        source_->read<Doc>(offset_ + (begin + half) * sizeof(SparseEntry)) < first;
    begin += is_before ? half + 1 : 0;
    size = is_before ? size - half - 1 : half;
  }
  const std::span<const SparseEntry> rest =
      entries(begin, begin + std::min(kColumnRows, entries_ - begin));
  const auto end = std::ranges::partition_point(
      rest, [&](SparseEntry entry) { return entry.row - first < kColumnRows; });
  return {rest.begin(), end};
}

ColumnHeader Column::sparse_header(Doc row) const {
  ColumnHeader header{UINT64_MAX, 0, {}};
  for (const SparseEntry entry : entries_of_block(row)) {
    const uint64_t value = entry.value;
    header.least = std::min(header.least, value);
    header.greatest = std::max(header.greatest, value);
  }
  return header;
}

} // namespace rockchuck::codec
