// Turns the entries of one transaction into records, and defines the fields that they bring.
#pragma once

#include "commit/entry.h"

namespace rockchuck::commit {

class RecordEncoder {
public:
  void start(const segment::Catalog& committed);

  // MISMATCH or LIMIT, with nothing changed. The record is valid until the next call, and its new
  // fields are forgotten then unless they have been kept.
  Bytes encode(const Entry& entry);
  // Keeps the last record's new fields, and appends the operations that define them.
  void keep_new_fields(Buffer& ops);

  // Of a field that is committed, kept, or new in the last record. Null if there is none.
  const segment::Field* field(FieldId id) const;

private:
  struct Known {
    FieldId id;
    segment::FieldKind kind;
  };

  std::optional<Known> find(std::string_view name) const;
  Known field_for(std::string_view name, segment::FieldKind kind);
  // Returns the bytes that the value counts for.
  size_t put_value(const Value& value);
  size_t put_strings(const Value& value);

  // Each of these numbers its fields on from the one before.
  const segment::Catalog* committed_ = nullptr;
  segment::Catalog kept_;
  segment::Catalog new_;
  Buffer record_;
};

} // namespace rockchuck::commit
