// Running a plan over all the segments of one state.
#pragma once

#include <vector>

#include "match/walk.h"
#include "plan/compiler.h"

namespace rockchuck::search {

using Place = labels::SegmentList::Place;

// How much memory a reader spends on the members of labels before it starts afresh.
inline constexpr size_t kLabelMemory = size_t{6} << 20;

struct State {
  labels::SegmentList& segments;
  plan::Workspace& work;

  match::Matcher* compile(const plan::Node& plan, size_t segment, plan::Horizon& horizon) const {
    return plan::compile(plan, segments, segment, work, horizon);
  }
  match::Matcher* compile(const plan::Node& plan, size_t segment) const {
    plan::Horizon none;
    return compile(plan, segment, none);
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

// Calls visit(segment, docs) as match::walk does, for each segment in turn. `matcher_of(segment,
// horizon)` is asked only for those that are reached, and `wanted()` says how many more matches are
// needed.
//
// Newest first, it offers a near horizon, and farther ones while they are used and more is wanted.
template <class MatcherOf, class Wanted, class Visit>
void walk_segments(const State& state, const Course& course, MatcherOf matcher_of, Wanted wanted,
                   Visit visit) {
  constexpr uint64_t kHorizonGrowth = 24;
  const size_t count = state.segments.size();
  for (size_t step = 0; step < count; ++step) {
    const size_t i = course.order == Order::oldest ? step : count - 1 - step;
    const segment::Segment& segment = state.segments[i];
    const segment::Placement& place = segment.placement();
    if (place.end_id <= course.begin || place.first_id >= course.end) continue;
    const Doc docs = segment.docs();
    const Doc begin = course.begin <= place.first_id ? 0 : segment.ids().lower_bound(course.begin);
    Doc end = course.end >= place.end_id ? docs : segment.ids().lower_bound(course.end);
    for (uint64_t reach = std::min<uint64_t>(wanted(), docs) + 1; begin < end;) {
      reach *= kHorizonGrowth;
      const bool is_near = course.order == Order::newest && docs - end + reach < docs / 8;
      plan::Horizon horizon{is_near ? end - static_cast<Doc>(reach) : 0};
      match::Matcher* matcher = matcher_of(i, horizon);
      const Doc from = horizon.is_used ? std::max(begin, horizon.since) : begin;
      if (matcher != nullptr &&
          !match::walk(*matcher, state.work.scratch, from, end, course.order, wanted(),
                       [&](std::span<Doc> found) { return visit(i, found); })) {
        return;
      }
      end = from;
    }
  }
}

// Appends at most `limit` ids, as doubles since that is how they leave the core.
void find_ids(const State& state, const plan::Node& plan, const Course& course, size_t limit,
              Array<double>& ids);

uint64_t count(const State& state, const plan::Node& plan);
// A document without a value in the keyword field counts by itself.
uint64_t count_distinct(const State& state, const plan::Node& plan, FieldId field);
using LabelCounts = std::vector<std::pair<std::string, uint64_t>>;
// In order. Leaves out labels with no match.
LabelCounts count_labels(const State& state, const plan::Node& plan);

} // namespace rockchuck::search
