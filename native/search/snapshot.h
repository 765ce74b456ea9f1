// The segments of one state of the index, with the caches and the memory that one thread searches
// them with. It only moves forward in history.
#pragma once

#include "labels/label_cache.h"
#include "plan/workspace.h"
#include "search/empty_key_ranges.h"
#include "search/folded_keywords.h"

namespace rockchuck::search {

using segment::Place;

// How much memory a reader spends on the members of labels before it starts afresh.
inline constexpr size_t kReaderLabelCacheBytes = size_t{6} << 20;

class Snapshot {
public:
  // Keeps what is known about the segments that stay.
  void assign(segment::SegmentList next) {
    caches_ = next.carry_over(segments(), std::move(caches_),
                              [](const segment::Segment& /*new*/) { return Caches(); });
    labels_.assign(std::move(next));
  }
  // Ends the life of every matcher.
  void trim() {
    labels_.trim(kReaderLabelCacheBytes);
    if (folded_bytes_ <= kFoldedCacheBytes) return;
    for (Caches& each : caches_) each.folded_keywords = {};
    folded_bytes_ = 0;
  }

  const segment::SegmentList& segments() const { return labels_.segments(); }
  labels::LabelCache& labels() { return labels_; }
  EmptyKeyRanges& empty_key_ranges(size_t segment) { return caches_[segment].key_ranges; }
  FoldedKeywords& folded_keywords(size_t segment) { return caches_[segment].folded_keywords; }
  bool may_keep_folded(size_t bytes) {
    return (folded_bytes_ += bytes + FoldedKeywords::kEntryBytes) <= kFoldedCacheBytes;
  }
  plan::Workspace& work() { return work_; }

  // Empty if there is no such document, or it is deleted.
  std::optional<Place> locate(Id id) {
    const std::optional<Place> place = segments().find(id);
    return place && !labels_.deleted(place->segment).contains(place->doc) ? place : std::nullopt;
  }

private:
  static constexpr size_t kFoldedCacheBytes = size_t{32} << 20;

  struct Caches {
    EmptyKeyRanges key_ranges;
    FoldedKeywords folded_keywords;
  };

  labels::LabelCache labels_;
  std::vector<Caches> caches_; // by segment
  size_t folded_bytes_ = 0;
  plan::Workspace work_;
};

} // namespace rockchuck::search
