// Running a plan over all the segments of one state.
#pragma once

#include <map>

#include "match/walk.h"
#include "plan/compiler.h"

namespace rockchuck::search {

using Place = labels::SegmentList::Place;

// How much memory a reader spends on the members of labels before it starts afresh.
inline constexpr size_t kLabelMemory = size_t{6} << 20;

struct State {
  labels::SegmentList& segments;
  plan::Workspace& work;

  match::Matcher* compile(const plan::Node& plan, size_t segment) const {
    return plan::compile(plan, segments, segment, work);
  }
  // Calls visit(segment, docs) for every match, oldest first.
  template <class Visit> void for_each_match(const plan::Node& plan, Visit visit) const {
    for (size_t segment = 0; segment < segments.size(); ++segment) {
      const Arena::Scope scope(work.nodes);
      match::walk_all(compile(plan, segment), work.scratch,
                      [&](std::span<Doc> docs) { visit(segment, docs); });
    }
  }
};

// Ids from `begin` up to `end`, in `order`.
struct Course {
  Order order = Order::newest;
  Id begin = 0;
  Id end = kEndOfIds;
};

// Calls visit(segment, docs) as match::walk does, for each segment in turn. `matcher_of(segment)`
// is asked only for those that are reached, and `wanted()` says how many more matches are needed.
template <class MatcherOf, class Wanted, class Visit>
void walk_segments(const State& state, const Course& course, MatcherOf matcher_of, Wanted wanted,
                   Visit visit) {
  const size_t count = state.segments.size();
  for (size_t step = 0; step < count; ++step) {
    const size_t i = course.order == Order::oldest ? step : count - 1 - step;
    const segment::Segment& segment = state.segments[i];
    const segment::Placement& place = segment.placement();
    if (place.end_id <= course.begin || place.first_id >= course.end) continue;
    match::Matcher* matcher = matcher_of(i);
    if (matcher == nullptr) continue;
    const Doc begin = course.begin <= place.first_id ? 0 : segment.ids().lower_bound(course.begin);
    const Doc end =
        course.end >= place.end_id ? segment.docs() : segment.ids().lower_bound(course.end);
    if (!match::walk(*matcher, state.work.scratch, begin, end, course.order, wanted(),
                     [&](std::span<Doc> docs) { return visit(i, docs); })) {
      return;
    }
  }
}

// Appends at most `limit` ids, as doubles since that is how they leave the core.
void find_ids(const State& state, const plan::Node& plan, const Course& course, size_t limit,
              Array<double>& ids);

uint64_t count(const State& state, const plan::Node& plan);
// A document without a value in the keyword field counts by itself.
uint64_t count_distinct(const State& state, const plan::Node& plan, FieldId field);
// Leaves out labels with no match.
std::map<std::string, uint64_t> count_labels(const State& state, const plan::Node& plan);

} // namespace rockchuck::search
