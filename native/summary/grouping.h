// A grouping sorts a field's values into groups, which it numbers from 0 alike in every segment:
// each distinct value for a top, and each interval for a histogram.
#pragma once

#include "summary/field_values.h"

namespace rockchuck::summary {

class Grouping {
public:
  virtual ~Grouping() = default;

  virtual void begin_segment(size_t segment) = 0;
  // Gives the values of the documents, and in `groups` the group of each.
  virtual void read(std::span<const Doc> docs, Values& values, Array<uint32_t>& groups) = 0;
  // Calls visit(group, documents) for the whole segment, if it can without reading each document.
  virtual bool count_all(Callback<void(uint32_t, uint32_t)> /*visit*/) { return false; }

  // Every group so far is below this.
  virtual size_t size() const = 0;
  virtual Value value_of(uint32_t group) = 0;
  virtual bool precedes(uint32_t a, uint32_t b) = 0;
};

std::unique_ptr<Grouping> group_by_term(Context& context, NamedField field);
std::unique_ptr<Grouping> group_by_text(Context& context, NamedField field);
// By whole value for a top or a distinct count, and by interval for a histogram.
std::unique_ptr<Grouping> group_by_number(Context& context, NamedField field,
                                          const Request& request);

} // namespace rockchuck::summary
