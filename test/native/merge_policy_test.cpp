#include "upkeep/merge_policy.h"

#include <doctest/doctest.h>

#include <cmath>

#include "random.h"

using namespace rockchuck;
using namespace rockchuck::upkeep;
using namespace rockchuck::test;

namespace {

using Segments = std::vector<SegmentSize>;

constexpr uint64_t kLargestSegment = uint64_t{2} << 30;

// Merges until the policy is content, and returns the bytes written.
uint64_t settle(Segments& segments, MergeGoal goal) {
  uint64_t written = 0;
  // Each step takes away a segment, or the deletions of one.
  for (size_t steps_left = 2 * segments.size(); const auto range = choose_merge(segments, goal);) {
    REQUIRE(steps_left-- > 0);
    REQUIRE((range->begin < range->end && range->end <= segments.size()));
    SegmentSize merged{true, 0, 0, 0, 0, goal == MergeGoal::compact};
    for (const SegmentSize& input : std::span(segments).subspan(range->begin, range->size())) {
      REQUIRE(input.is_mergeable);
      merged.bytes +=
          input.docs == 0 ? input.bytes : input.bytes * (input.docs - input.deleted) / input.docs;
      merged.docs += input.docs - input.deleted;
      merged.patches += input.patches;
    }
    REQUIRE(std::max(merged.docs, merged.patches) <= kMaxSegmentDocs);
    REQUIRE(merged.bytes <= (goal == MergeGoal::closing ? uint64_t{16} << 20 : kLargestSegment));
    const auto first = segments.begin() + static_cast<ptrdiff_t>(range->begin);
    *first = merged;
    segments.erase(first + 1, first + static_cast<ptrdiff_t>(range->size()));
    written += merged.bytes;
  }
  return written;
}

Segments random_segments(Random& random, unsigned size_width) {
  Segments segments(random.below(100));
  for (SegmentSize& segment : segments) {
    const auto docs = static_cast<Doc>(random.up_to_width(size_width - 8));
    segment = {!random.one_in(30), 200 + random.up_to_width(size_width - 1), docs,
               static_cast<Doc>(random.one_in(2) ? random.below(docs + 1) : 0),
               static_cast<Doc>(random.up_to_width(size_width - 8))};
  }
  return segments;
}

} // namespace

TEST_CASE("merging takes sealed neighbours, keeps within a segment's limits, and ends") {
  Random random(1);
  for (int round = 0; round < 100; ++round) {
    for (const MergeGoal goal : {MergeGoal::keep_up, MergeGoal::load, MergeGoal::tidy,
                                 MergeGoal::closing, MergeGoal::compact}) {
      Segments segments = random_segments(random, 31);
      settle(segments, goal);
      for (const SegmentSize& segment : segments) {
        if (!segment.is_mergeable || goal == MergeGoal::closing) continue;
        REQUIRE(segment.deleted <= (goal == MergeGoal::compact ? 0 : segment.docs / 2));
      }
    }
  }
}

TEST_CASE("compaction leaves one segment where one can hold everything") {
  Random random(2);
  for (int round = 0; round < 50; ++round) {
    Segments segments = random_segments(random, 22);
    for (SegmentSize& segment : segments) segment.is_mergeable = true;
    settle(segments, MergeGoal::compact);
    REQUIRE(segments.size() <= 1);
  }
}

TEST_CASE("under steady writes, segments stay few and each byte is rewritten seldom") {
  constexpr int kSeals = 1000;
  for (const uint64_t odds_of_rest : {1, 10, 1'000'000}) {
    for (const bool is_uneven : {false, true}) {
      CAPTURE(odds_of_rest);
      CAPTURE(is_uneven);
      Random random(3);
      Segments segments;
      uint64_t sealed = 0;
      uint64_t rewritten = 0;
      for (int seal = 0; seal < kSeals; ++seal) {
        const uint64_t bytes = is_uneven ? 200 + random.up_to_width(22) : uint64_t{1} << 20;
        segments.push_back({true, bytes, static_cast<Doc>(bytes / 200), 0, 0});
        sealed += bytes;
        rewritten +=
            settle(segments, random.one_in(odds_of_rest) ? MergeGoal::tidy : MergeGoal::keep_up);
        REQUIRE(segments.size() < 48);
      }
      // Each merge makes a segment at least a quarter larger than its largest input.
      const double most_rewrites = std::log(kSeals) / std::log(odds_of_rest > kSeals ? 3 : 1.25);
      CHECK(static_cast<double>(rewritten) <= most_rewrites * static_cast<double>(sealed));
    }
  }
}
