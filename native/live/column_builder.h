// Adds values to the columns of a live segment. Documents ascend, and a value is never zero.
#pragma once

#include "live/heap.h"

namespace rockchuck::live {

class ColumnBuilder {
public:
  explicit ColumnBuilder(Heap& heap) : heap_(heap) {}

  void add_first(FieldId field, Doc doc, uint64_t value) { add(field_of(field).first, doc, value); }
  // `is_second` if the document has only its first value so far.
  void add_more(FieldId field, Doc doc, uint64_t value, bool is_second);

private:
  LiveField& field_of(FieldId field);
  void add(LiveColumn& column, Doc doc, uint64_t value);
  void set(Offset headers, Doc doc, uint64_t value);

  Heap& heap_;
};

} // namespace rockchuck::live
