#include "codec/column_writer.h"

#include <cassert>

namespace rockchuck::codec {

void ColumnWriter::pack() {
  ColumnHeader header{UINT64_MAX, 0, {static_cast<uint32_t>(rows_.size() / 8), 0, 0, 1, 0}};
  ColumnLayout& layout = header.layout;
  for (const uint64_t value : pending_) {
    if (value == 0) layout.full = 0;
    if (value != 0) header.least = std::min(header.least, value);
    header.greatest = std::max(header.greatest, value);
  }
  if (header.greatest != 0) {
    has_values_ = true;
    uint64_t differences = 0;
    for (const uint64_t value : pending_) differences |= value == 0 ? 0 : value - header.least;
    layout.shift = differences == 0 ? 0 : static_cast<uint8_t>(std::countr_zero(differences));
    const auto code_of = [&](uint64_t value) -> uint64_t {
      return value == 0 ? 0 : ((value - header.least) >> layout.shift) + 1 - layout.full;
    };
    const unsigned width = width_of(code_of(header.greatest));
    layout.width = static_cast<uint8_t>(width > kMaxPackedWidth ? kRawWidth : width);
    while (pending_.size() < kColumnRows) pending_.push_back(0);
    if (layout.width == kRawWidth) {
      for (const uint64_t value : pending_) rows_.append(object_bytes(value));
    } else {
      BitWriter bits(rows_, size_t{width} * kColumnRows);
      for (const uint64_t value : pending_) bits.put(code_of(value), width);
    }
  }
  headers_.append(object_bytes(header));
  pending_.clear();
}

uint64_t ColumnWriter::finish(Sink& sink) {
  end_block();
  if (!has_values_) return 0;
  const uint64_t offset = sink.write(headers_.view());
  sink.write(rows_.view());
  return offset;
}

uint64_t ColumnWriter::write(std::span<const uint32_t> values, Sink& sink) {
  ColumnWriter writer;
  for (const uint32_t value : values) writer.add(value);
  return writer.finish(sink);
}

void ColumnWriter::fill_to(Doc rows) {
  const auto size = [&] {
    return headers_.size() / sizeof(ColumnHeader) * kColumnRows + pending_.size();
  };
  assert(size() <= rows);
  while (size() < rows) {
    if (pending_.empty() && size() + kColumnRows <= rows) {
      headers_.append(object_bytes(ColumnHeader{UINT64_MAX, 0, {}}));
    } else {
      add(0);
    }
  }
}

void CompactColumnWriter::become_dense() {
  is_dense_ = true;
  for (const SparseEntry entry : entries_) add_dense(entry.row, entry.value);
}

void CompactColumnWriter::finish(Doc rows, Sink& sink, Buffer& contents) {
  const size_t sparse_bytes = entries_.size() * sizeof(SparseEntry);
  const size_t header_bytes = divide_up(rows, kColumnRows) * sizeof(ColumnHeader);
  const bool may_be_sparse = !is_dense_;
  bool is_sparse = may_be_sparse && 2 * sparse_bytes <= header_bytes;
  if (!is_sparse) {
    if (may_be_sparse) become_dense();
    dense_.fill_to(rows);
    dense_.end_block();
    is_sparse = may_be_sparse && 2 * sparse_bytes <= dense_.bytes();
  }
  put_varint(contents, is_sparse ? entries_.size() : 0);
  if (!is_sparse) return put_varint(contents, dense_.finish(sink));
  put_varint(contents, entries_.empty() ? 0 : sink.write(bytes_of(entries_.view())));
}

void FieldColumnsWriter::add_more(Doc row, uint64_t value) {
  if (row != last_row_) {
    // The place that is skipped is the zero that ends the row before.
    if (more_size_ > 0) ++more_size_;
    starts_.add(last_row_ = row, more_size_ + uint64_t{1});
  }
  more_.add(more_size_++, value);
}

void FieldColumnsWriter::finish(Sink& sink, Buffer& contents) {
  first_.finish(rows_, sink, contents);
  put_varint(contents, more_size_);
  if (more_size_ == 0) return;
  starts_.finish(rows_, sink, contents);
  more_.finish(more_size_, sink, contents);
}

} // namespace rockchuck::codec
