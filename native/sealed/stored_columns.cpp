#include "sealed/stored_columns.h"

#include "base/limits.h"

namespace rockchuck::sealed {
namespace {

using codec::Column;

FieldColumns read_field(const codec::Source& source, ByteReader& in, Doc docs) {
  FieldColumns own;
  own.field = static_cast<FieldId>(in.varint_up_to(limits::kFields));
  own.docs = static_cast<Doc>(in.varint_up_to(docs));
  own.tokens = in.varint();
  own.first = Column::compact(source, in, docs);
  own.more.size = static_cast<Doc>(in.varint_up_to(INT32_MAX));
  if (own.more.size == 0) return own;
  own.more.starts = Column::compact(source, in, docs);
  own.more.values = Column::compact(source, in, own.more.size);
  return own;
}

} // namespace

StoredColumns::StoredColumns(const codec::Source& source, codec::Sections& contents, Doc docs) {
  ByteReader& in = contents[Section::columns];
  if (contents.has_tags()) {
    while (!in.done()) fields_.push_back(read_field(source, in, docs));
    std::ranges::sort(fields_, {}, &FieldColumns::field);
    return;
  }
  // Format 1 has one dense column, or a zero, for every field.
  const uint64_t count = in.varint_up_to(limits::kFields);
  for (uint64_t field = 0; field < count; ++field) {
    const Column first = Column::sealed(source, in.varint(), docs);
    if (first) fields_.push_back({.field = static_cast<FieldId>(field), .first = first});
  }
}

const FieldColumns& StoredColumns::of(FieldId field) const {
  static constexpr FieldColumns kNone;
  const auto found = std::ranges::lower_bound(fields_, field, {}, &FieldColumns::field);
  return found != fields_.end() && found->field == field ? *found : kNone;
}

} // namespace rockchuck::sealed
