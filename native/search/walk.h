// The one loop over a query's matches: segment by segment and window by window, into a Collector.
// Deleted documents never reach a collector.
#pragma once

#include "plan/compiler.h"
#include "search/collector.h"
#include "search/snapshot.h"

namespace rockchuck::search {

// Ids from `begin` up to `end`.
struct IdRange {
  Id begin = 0;
  Id end = kEndOfIds;
};

class Walk {
public:
  // Whether a segment's matcher outlasts the walk's visit, for a collector that comes back to it.
  enum class Matchers : uint8_t { dropped, kept };

  Walk(Snapshot& snapshot, const plan::Node& plan, Matchers matchers = Matchers::dropped);

  Snapshot& snapshot() const { return snapshot_; }

  void run(Collector& collector, Order order = Order::oldest, IdRange range = {});
  // These two need `Matchers::kept`. The matcher is null if nothing in the segment matches.
  void run_window(Collector& collector, size_t segment, match::Window window, Order order);
  match::Matcher* matcher_of(size_t segment);

private:
  void run_segment(Collector& collector, size_t segment, match::DocRange docs, Order order);
  match::Matcher* compile(size_t segment, plan::Cutoff& cutoff);
  void feed(Collector& collector, match::Matcher& matcher, match::DocRange docs, Order order);

  Snapshot& snapshot_;
  const plan::Node& plan_;
  std::span<std::optional<match::Matcher*>> kept_; // by segment
};

// Calls visit(segment, docs) with every match, oldest first, a window at a time.
void for_each_match(Snapshot& snapshot, const plan::Node& plan,
                    Callback<void(size_t segment, std::span<Doc> docs)> visit);

} // namespace rockchuck::search
