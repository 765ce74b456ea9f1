#include "upkeep/merge_policy.h"

#include <algorithm>

namespace rockchuck::upkeep {
namespace {

// These bound a merge's memory, and keep a term's postings within 32-bit offsets.
constexpr uint64_t kMaxSegmentBytes = uint64_t{2} << 30;
constexpr size_t kMostInputs = 48;
// Segments smaller than this all count as one size.
constexpr uint64_t kSmallBytes = uint64_t{64} << 10;
constexpr uint64_t kQuickBytes = uint64_t{4} << 20;
// A segment is rewritten once one in this many of its documents is deleted.
constexpr Doc kWasteOneIn = 5;

uint64_t surviving_bytes(const SegmentSize& segment) {
  if (segment.docs == 0) return segment.bytes;
  return segment.bytes * (segment.docs - segment.deleted) / segment.docs;
}

struct Candidate {
  size_t size = 0;
  uint64_t bytes = 0;
  uint64_t weight = 0;
  uint64_t heaviest = 0;
  uint64_t docs = 0;
  uint64_t patches = 0;

  // False if the result would be too large.
  bool extend(const SegmentSize& segment, MergeGoal goal) {
    const uint64_t own = surviving_bytes(segment);
    ++size;
    bytes += own;
    weight += std::max(own, kSmallBytes);
    heaviest = std::max({heaviest, own, kSmallBytes});
    docs += segment.docs - segment.deleted;
    patches += segment.patches;
    return segment.is_mergeable && size <= kMostInputs &&
           std::max(docs, patches) <= kMaxSegmentDocs &&
           bytes <= (goal == MergeGoal::closing ? kQuickBytes : kMaxSegmentBytes);
  }

  // Each byte that is rewritten lands in a segment several times the size of its old one, so it is
  // rewritten only a logarithmic number of times.
  bool is_worthwhile(MergeGoal goal) const {
    if (goal == MergeGoal::compact) return size >= 2;
    if (goal == MergeGoal::tidy) return size >= 2 && heaviest * 5 <= weight * 4;
    return size >= (goal == MergeGoal::load ? 24 : 8) && heaviest * 3 <= weight;
  }
};

// The longest run of neighbours that is worth merging. Of equals it takes the newest, which tends
// to be the cheapest.
std::optional<MergeRange> longest_run(std::span<const SegmentSize> segments, MergeGoal goal) {
  std::optional<MergeRange> best;
  for (size_t begin = 0; begin < segments.size(); ++begin) {
    Candidate run;
    for (size_t end = begin; end < segments.size() && run.extend(segments[end++], goal);) {
      if (run.is_worthwhile(goal) && (!best || run.size >= best->size())) {
        best = {begin, end};
      }
    }
  }
  return best;
}

} // namespace

std::optional<MergeRange> choose_merge(std::span<const SegmentSize> segments, MergeGoal goal) {
  const auto rewrite_if = [&](auto is_wasteful) -> std::optional<MergeRange> {
    for (size_t i = 0; i < segments.size(); ++i) {
      const SegmentSize& segment = segments[i];
      const bool is_quick = goal != MergeGoal::closing || surviving_bytes(segment) <= kQuickBytes;
      if (segment.is_mergeable && !segment.is_fresh && is_quick && is_wasteful(segment)) {
        return MergeRange{i, i + 1};
      }
    }
    return std::nullopt;
  };
  const auto is_dead = [](const SegmentSize& segment) {
    return segment.deleted > 0 && segment.deleted == segment.docs;
  };
  if (auto dead = rewrite_if(is_dead)) return dead;
  if (auto run = longest_run(segments, goal)) return run;
  return rewrite_if([&](const SegmentSize& segment) {
    // Patches can outlive their documents, and name those documents' labels.
    if (goal == MergeGoal::compact) return segment.deleted > 0 || segment.patches > 0;
    return segment.deleted > 0 && segment.deleted >= segment.docs / kWasteOneIn;
  });
}

} // namespace rockchuck::upkeep
