// One committed state of the index, as one thread sees it. It only moves forward.
#pragma once

#include "live/live_segment.h"
#include "plan/binder.h"
#include "search/paging.h"
#include "storage/store.h"

namespace rockchuck::storage {

class View {
public:
  explicit View(Store& store);

  // Moves to the published state. The caller holds a read slot, or is the writer, which may ask for
  // a later one.
  void refresh(CommitPoint least = {}) {
    if (newest(least) != point_) catch_up(least);
  }
  // For the writer, which sees its commits before they are published.
  void show_commits(uint32_t commits);
  // Forgets everything, so that it can go back to what is published.
  void reset();

  // False at first, and after a refresh that failed.
  bool is_loaded() const { return point_.generation != 0; }
  CommitPoint point() const { return point_; }
  const Manifest& manifest() const { return *manifest_; }
  const Totals& totals() const { return totals_; }
  const segment::Catalog& catalog() const { return catalog_; }
  // In the manifest's order.
  const segment::SegmentList& segments() const { return snapshot_.segments(); }
  search::Snapshot& snapshot() { return snapshot_; }
  plan::Workspace& work() { return snapshot_.work(); }
  search::IndexFacts facts() const {
    return {catalog_, manifest_->rules.store_text, manifest_->lineage, totals_.next_id};
  }
  // VERSION if the index is of format 1, which only a read-only handle leaves it in.
  void require_format_2(std::string_view feature) const;
  // Plans a query in the workspace's `nodes`, with the handle's default fields.
  const plan::Node& bind(const plan::Query& query, const plan::Binder::Rules& rules = {});
  const Store& store() const { return store_; }

private:
  CommitPoint newest(CommitPoint least) const {
    return std::max(store_.commits().published(), least);
  }
  void catch_up(CommitPoint least);
  void load(std::shared_ptr<const Manifest> manifest);

  Store& store_;
  CommitPoint point_{};
  std::shared_ptr<const Manifest> manifest_;
  std::map<uint64_t, std::shared_ptr<live::LiveSegment>> live_;
  live::LiveSegment* tail_ = nullptr;
  search::Snapshot snapshot_;
  Totals totals_;
  segment::Catalog catalog_;
  size_t catalog_bytes_applied_ = 0;
  std::vector<std::string_view> default_names_;
  plan::Binder::DefaultFields default_fields_;
};

} // namespace rockchuck::storage
