// The lengths of text fields in a segment of format 1, which did not record them. They are counted
// from the terms' positions, so the text need not have been stored.
#pragma once

#include <map>

#include "segment/segment.h"

namespace rockchuck::sealed {

// One field's: a map while few documents have it, and then a table.
class LengthCounts {
public:
  explicit LengthCounts(Doc docs) : docs_(docs) {}

  void add(Doc doc, uint32_t tokens);
  // Calls visit(doc, length) in order.
  template <class Visit> void for_each(Visit visit) const {
    for (const auto& [doc, length] : few_) visit(doc, length);
    for (Doc doc = 0; doc < table_.size(); ++doc) {
      if (table_[doc] != 0) visit(doc, table_[doc]);
    }
  }

private:
  Doc docs_;
  std::map<Doc, uint32_t> few_;
  std::vector<uint32_t> table_;
};

using CountedLengths = std::map<FieldId, LengthCounts>;

CountedLengths count_lengths(const segment::Segment& segment);

} // namespace rockchuck::sealed
