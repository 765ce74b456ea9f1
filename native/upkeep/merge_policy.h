// Which neighbouring segments to merge next.
#pragma once

#include <optional>
#include <span>

#include "base/ids.h"

namespace rockchuck::upkeep {

struct SegmentSize {
  bool is_mergeable; // sealed, and not known to be damaged
  uint64_t bytes;
  Doc docs;
  Doc deleted;
  Doc patches;
  // The compaction that is under way made it, and will not rewrite it for later deletions.
  bool is_fresh = false;
};

enum class MergeGoal : uint8_t {
  keep_up, // under writes: merge many of a size at once, so that text is rewritten seldom
  load,    // between bulk commits: merge still more at once, for they need the processors
  tidy,    // at rest: leave few segments, so that queries look in few places
  closing, // as `keep_up`, but only what is quick
  compact  // leave as few as the size of a segment allows, and nothing deleted
};

struct MergeRange {
  size_t begin;
  size_t end;

  size_t size() const { return end - begin; }
};

std::optional<MergeRange> choose_merge(std::span<const SegmentSize> segments, MergeGoal goal);

} // namespace rockchuck::upkeep
