// A sealed segment's columns, by field. A field without values there costs nothing.
#pragma once

#include <vector>

#include "codec/column.h"
#include "codec/sections.h"

namespace rockchuck::sealed {

// The parts of a segment's table of contents.
enum class Section : uint8_t { ids = 2, records = 4, terms = 6, labels = 8, columns = 10 };

struct FieldColumns {
  FieldId field = 0;
  // Of a text field: the documents that have any tokens in it, and their tokens together. The
  // score bounds of its terms are for that average.
  Doc docs = 0;
  uint64_t tokens = 0;
  codec::Column first{};
  codec::MoreValues more{};
};

class StoredColumns {
public:
  // Reads what ColumnsWriter put into a table of contents.
  StoredColumns(const codec::Source& source, codec::Sections& contents, Doc docs);

  const FieldColumns& of(FieldId field) const;
  std::span<const FieldColumns> all() const { return fields_; }

private:
  std::vector<FieldColumns> fields_; // in order of field
};

} // namespace rockchuck::sealed
