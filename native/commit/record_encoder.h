// Turns the entries of one transaction into records, and defines the fields that they bring.
#pragma once

#include "commit/entry.h"

namespace rockchuck::commit {

class RecordEncoder {
public:
  void start(const segment::Catalog& committed);

  // MISMATCH or LIMIT, with nothing changed.
  void check(const Entry& entry);
  // For the entry just checked. Appends the operations that define its new fields. Valid until the next call.
  Bytes encode(const Entry& entry, Buffer& catalog_ops);
  // Of a field that is committed, or that this transaction has defined. Null if there is none.
  const segment::Field* field(FieldId id) const;

private:
  struct Known {
    FieldId id;
    segment::FieldKind kind;
  };

  std::optional<Known> find(std::string_view name) const;

  const segment::Catalog* committed_ = nullptr;
  segment::Catalog added_;
  std::vector<std::optional<Known>> known_; // for each field of the entry
  Buffer record_;
};

} // namespace rockchuck::commit
