// Reads the values that the documents of a batch have in one field's columns.
#pragma once

#include "summary/aggregator.h"

namespace rockchuck::summary {

// Each value, with the place in the batch of its document.
struct Values {
  Array<uint64_t> values;
  Array<uint32_t> places; // ascending; unused if `is_one_each`
  bool is_one_each = true;
  bool has_lists = false;

  size_t size() const { return values.size(); }
  uint32_t place(size_t i) const { return is_one_each ? static_cast<uint32_t>(i) : places[i]; }
};

class FieldValues {
public:
  FieldValues(const segment::Segment& segment, FieldId field)
      : first_(segment.column(field)), more_(segment.more_values(field)) {}

  void read(std::span<const Doc> docs, Values& out);

private:
  void add_lists(std::span<const Doc> docs, Values& out);

  codec::Column first_;
  codec::MoreValues more_;
  Array<uint64_t> firsts_;
};

} // namespace rockchuck::summary
