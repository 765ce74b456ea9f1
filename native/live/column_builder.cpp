#include "live/column_builder.h"

namespace rockchuck::live {

using codec::ColumnHeader;
using codec::kColumnRows;
using codec::SparseEntry;

LiveField& ColumnBuilder::field_of(FieldId field) {
  GrowingArray& fields = heap_.header().columns;
  while (fields.size / sizeof(Offset) <= field) heap_.append(fields, object_bytes(Offset{0}));
  Offset& own = heap_.items<Offset>(fields)[field];
  if (own == 0) release(own, heap_.allocate_zeros(sizeof(LiveField)));
  return heap_.at<LiveField>(own);
}

void ColumnBuilder::add_more(FieldId field, Doc doc, uint64_t value, bool is_second) {
  LiveField& own = field_of(field);
  const std::span<const SparseEntry> before = heap_.items<SparseEntry>(own.more);
  const Doc gap = is_second ? 2 : 1;
  const Doc row = before.empty() ? 0 : before.back().row + gap;
  heap_.append(own.more, object_bytes(SparseEntry{row, value}));
  if (is_second) add(own.starts, doc, row + uint64_t{1});
}

void ColumnBuilder::add(LiveColumn& column, Doc doc, uint64_t value) {
  if (column.headers != 0) return set(column.headers, doc, value);
  heap_.append(column.entries, object_bytes(SparseEntry{doc, value}));
  const std::span<const SparseEntry> entries = heap_.items<SparseEntry>(column.entries);
  if (entries.size() < kMaxSparseValues) return;
  const Offset headers = heap_.allocate_zeros(kMaxDocs / kColumnRows * sizeof(ColumnHeader));
  for (const SparseEntry entry : entries) set(headers, entry.row, entry.value);
  release(column.headers, headers);
}

void ColumnBuilder::set(Offset headers, Doc doc, uint64_t value) {
  ColumnHeader& block = (&heap_.at<ColumnHeader>(headers))[doc / kColumnRows];
  if (block.layout.width == 0) {
    const Offset rows = heap_.allocate_zeros(kColumnRows * sizeof value);
    const codec::ColumnLayout layout{
        .word = rows / 8, .width = codec::kRawWidth, .shift = 0, .full = 0, .unused = 0};
    // A reader must see the place and the width together, so they are stored as one word.
    release(*reinterpret_cast<uint64_t*>(&block.layout), std::bit_cast<uint64_t>(layout));
  }
  uint64_t* rows = &heap_.at<uint64_t>(block.layout.word * 8);
  rows[doc % kColumnRows] = value;
  release(block.least, block.greatest == 0 ? value : std::min(block.least, value));
  release(block.greatest, std::max(block.greatest, value));
}

} // namespace rockchuck::live
