// The segments of one state of the index, oldest first. Their ranges of ids rise and do not
// overlap.
#pragma once

#include <cassert>
#include <memory>
#include <vector>

#include "segment/segment.h"

namespace rockchuck::segment {

// Where a document is.
struct Place {
  size_t segment;
  Doc doc;
};

class SegmentList {
public:
  using Segments = std::vector<std::shared_ptr<const Segment>>;
  // A partial list lacks the older segments, so an id that it does not have may still be in use.
  enum class Coverage : uint8_t { from_start, partial };

  SegmentList() = default;
  SegmentList(Segments segments, Coverage coverage = Coverage::from_start)
      : segments_(std::move(segments)), coverage_(coverage) {
    assert(std::ranges::is_sorted(segments_, {},
                                  [](const auto& each) { return each->placement().first_id; }));
  }

  bool is_from_start() const { return coverage_ == Coverage::from_start; }
  size_t size() const { return segments_.size(); }
  const Segment& operator[](size_t i) const { return *segments_[i]; }
  SegmentList first(size_t count) const {
    return {{segments_.begin(), segments_.begin() + static_cast<ptrdiff_t>(count)}, coverage_};
  }
  // Deleted ones included.
  size_t docs() const {
    size_t total = 0;
    for (const auto& segment : segments_) total += segment->docs();
    return total;
  }
  Id id_of(Place place) const { return segments_[place.segment]->ids().id_of(place.doc); }

  // The segment whose range of ids has this one, or else the next after it, or else `size()`.
  size_t segment_at(Id id) const {
    const auto found = std::ranges::partition_point(
        segments_, [id](const auto& segment) { return segment->placement().end_id <= id; });
    return static_cast<size_t>(found - segments_.begin());
  }
  // The document may be a deleted one that no merge has dropped yet.
  std::optional<Place> find(Id id) const {
    const size_t segment = segment_at(id);
    const std::optional<Doc> doc =
        segment < size() ? segments_[segment]->ids().find(id) : std::nullopt;
    return doc ? std::optional(Place{segment, *doc}) : std::nullopt;
  }

  // For a cache with an entry for each segment of `before`: gives the entries for this list. Those
  // of the segments that stay are kept, and make(segment) gives the others.
  template <class Entry, class Make>
  std::vector<Entry> carry_over(const SegmentList& before, std::vector<Entry> entries,
                                Make make) const {
    assert(entries.size() == before.size());
    std::vector<Entry> carried;
    carried.reserve(size());
    for (const auto& segment : segments_) {
      const auto old = static_cast<size_t>(std::ranges::find(before.segments_, segment) -
                                           before.segments_.begin());
      carried.push_back(old < entries.size() ? std::move(entries[old]) : make(*segment));
    }
    return carried;
  }

private:
  Segments segments_;
  Coverage coverage_ = Coverage::from_start;
};

} // namespace rockchuck::segment
