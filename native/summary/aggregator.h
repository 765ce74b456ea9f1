// An aggregator works out one summary, for all the buckets of the summary around it at once.
//
// It is given the matches a batch at a time, each with the number of the outer bucket that it is
// in: its owner. At the top there is one owner, 0. The calls are
//
//   begin_segment(segment)    for each segment with matches
//   add(batch)                for each batch of that segment
//   result(owner)             at the end, for the owners that are shown
#pragma once

#include <memory>

#include "search/snapshot.h"
#include "summary/calendar.h"

namespace rockchuck::summary {

// So that a batch and its values stay in the first-level cache.
inline constexpr size_t kBatchDocs = 1024;

// Documents ascend. One that is in several buckets stands once for each.
struct Batch {
  std::span<const Doc> docs;
  const uint32_t* owners; // null at the top

  uint32_t owner(size_t i) const { return owners == nullptr ? 0 : owners[i]; }
};

// What the aggregators of one call share.
struct Context {
  search::Snapshot& snapshot;
  const segment::Catalog& catalog;
  bool stores_text;
  Calendar& calendar;
  size_t buckets_shown = 0;
};

class Aggregator {
public:
  virtual ~Aggregator() = default;

  virtual void begin_segment(size_t segment) = 0;
  // Offers the whole of the segment, at the top. False if it must have the batches instead.
  virtual bool add_all() { return false; }
  virtual void add(const Batch& batch) = 0;
  virtual Result result(uint32_t owner) = 0;
};

// A field that the index lacks is numbered after the last, and so has no values.
struct NamedField {
  FieldId id;
  segment::FieldKind kind;
};

// MISMATCH if the field does not suit the summary. `is_all_shown` unless it is within a top.
std::unique_ptr<Aggregator> make_aggregator(Context& context, const Request& request,
                                            bool is_all_shown);

// The parts of `make_aggregator`.
std::unique_ptr<Aggregator> make_buckets(Context& context, const Request& request, NamedField field,
                                         bool is_all_shown);
std::unique_ptr<Aggregator> make_stats(Context& context, NamedField field);
std::unique_ptr<Aggregator> make_percentiles(Context& context, const Request& request,
                                             NamedField field);

// For a number or a date field.
inline Value value_of(double number, segment::FieldKind kind) {
  return kind == segment::FieldKind::date ? Value(Date{number}) : Value(number);
}

} // namespace rockchuck::summary
