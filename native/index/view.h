// One committed state of the index, as one thread sees it. It only moves forward.
#pragma once

#include "index/store.h"
#include "live/live_segment.h"
#include "plan/binder.h"
#include "search/search.h"

namespace rockchuck::index {

class View {
public:
  explicit View(Store& store);

  // Moves to the published state. The caller holds a read slot, or is the writer, which may ask for
  // a later one.
  void refresh(Published least = {}) {
    if (newest(least) != state_) catch_up(least);
  }
  // For the writer, which sees its commits before they are published.
  void show_commits(uint32_t commits);
  // Forgets everything, so that it can go back to what is published.
  void reset();

  // False at first, and after a refresh that failed.
  bool is_loaded() const { return state_.generation != 0; }
  Published state() const { return state_; }
  const Manifest& manifest() const { return *manifest_; }
  const Totals& totals() const { return totals_; }
  const segment::Catalog& catalog() const { return catalog_; }
  // In the manifest's order.
  labels::SegmentList& segments() { return segments_; }
  plan::Workspace& work() { return work_; }
  search::State search() { return {segments_, work_}; }
  // Plans a query in the workspace's `nodes`, with the handle's default fields.
  const plan::Node& bind(const plan::Query& query, plan::Binder::Rules rules = {});
  const Store& store() const { return store_; }

private:
  Published newest(Published least) const {
    return std::max(store_.control().published.load(), least);
  }
  void catch_up(Published least);
  void load(std::shared_ptr<const Manifest> manifest);

  Store& store_;
  Published state_{};
  std::shared_ptr<const Manifest> manifest_;
  std::map<uint64_t, std::shared_ptr<live::LiveSegment>> live_;
  live::LiveSegment* tail_ = nullptr;
  labels::SegmentList segments_;
  Totals totals_;
  segment::Catalog catalog_;
  size_t notes_applied_ = 0;
  std::optional<std::vector<std::string_view>> default_fields_;
  plan::Workspace work_;
};

} // namespace rockchuck::index
