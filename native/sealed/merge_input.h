// One of the segments that go into a new sealed one, and where its documents land there.
#pragma once

#include "labels/label_cache.h"

namespace rockchuck::sealed {

class MergeInput {
public:
  static constexpr Doc kDropped = UINT32_MAX;

  // Its first surviving document becomes `base`.
  MergeInput(labels::LabelCache& cache, size_t position, Doc base);

  const segment::Segment& segment() const { return *segment_; }
  size_t position() const { return position_; }
  Doc survivors() const { return survivors_; }
  bool survives(Doc doc) const { return target_of(doc) != kDropped; }
  Doc target_of(Doc doc) const { return targets_.empty() ? base_ + doc : targets_[doc]; }

  // Appends where the surviving documents of `postings` land, and their position lists.
  void append(const codec::Postings& postings, Array<Doc>& docs, Buffer& lists) const;

private:
  const segment::Segment* segment_;
  size_t position_;
  Doc base_;
  Doc survivors_;
  std::vector<Doc> targets_; // only if some are deleted
};

} // namespace rockchuck::sealed
