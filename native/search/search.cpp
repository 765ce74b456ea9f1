#include "search/search.h"

#include <unordered_set>

#include "match/conjunction.h"

namespace rockchuck::search {
namespace {

// All of a segment's matches, held so that many labels can be counted against them.
codec::Postings gather_matches(const State& state, match::Matcher& matcher, Doc docs) {
  const match::Window extent = matcher.outline().extent;
  const std::span<uint64_t> bits = state.work.nodes.array<uint64_t>(extent.end / 64);
  std::ranges::fill(bits, 0);
  for (Doc at = extent.begin; at < extent.end; at += match::kMaxWindow) {
    matcher.mark(extent.within({at, at + match::kMaxWindow}), &bits[at / 64]);
  }
  return match::postings_of_bits(bits, docs);
}

// In order. A label may come several times.
LabelCounts count_labels_in(const State& state, const plan::Node& plan, size_t segment) {
  // With this few matches, reading each one's labels beats going through all the names.
  constexpr Doc kFewMatches = 64;
  constexpr size_t kMostKeptNames = 4096;
  LabelCounts counts;
  Arena& nodes = state.work.nodes;
  const Arena::Scope scope(nodes);
  match::Matcher* matcher = state.compile(plan, segment);
  if (matcher == nullptr) return counts;
  const match::Context context{nodes, state.work.scratch, state.segments[segment].docs()};
  const codec::Postings matches = gather_matches(state, *matcher, context.docs);
  if (matches.count <= kFewMatches) {
    match::walk_all(match::open_term(context, matches), context.scratch, [&](auto docs) {
      for (const Doc doc : docs) {
        for (std::string& label : state.segments.labels_of({segment, doc}))
          counts.emplace_back(std::move(label), 1);
      }
    });
    std::ranges::sort(counts);
    return counts;
  }
  std::vector<std::string> names = state.segments.label_names(segment);
  // Bits against bits is several times quicker than decoding lists, if they can all be kept.
  const bool as_bits = matches.count < context.docs &&
                       names.size() * (state.segments.docs() / 8) < kLabelMemory * 3 / 4;
  const auto members_of = [&](std::string_view label) {
    if (as_bits) return state.segments.current_members(segment, label).postings();
    return names.size() > kMostKeptNames ? state.segments.members_once(segment, label)
                                         : state.segments.members(segment, label);
  };
  counts.reserve(names.size());
  for (std::string& label : names) {
    state.segments.trim(kLabelMemory);
    const Arena::Scope label_scope(nodes);
    match::ConjunctionBuilder both(context);
    both.require(match::open_term(context, members_of(label)));
    if (matches.count < context.docs) both.require(match::open_term(context, matches));
    if (const size_t found = match::count_all(both.build()))
      counts.emplace_back(std::move(label), found);
  }
  return counts;
}

} // namespace

void find_ids(const State& state, const plan::Node& plan, const Course& course, size_t limit,
              Array<double>& ids) {
  if (limit == 0) return;
  std::optional<Arena::Scope> scope;
  walk_segments(
      state, course,
      [&](size_t segment, plan::Horizon& horizon) {
        scope.emplace(state.work.nodes);
        return state.compile(plan, segment, horizon);
      },
      [&] { return limit; },
      [&](size_t segment, std::span<const Doc> docs) {
        const codec::IdMap& map = state.segments[segment].ids();
        const size_t taken = std::min(limit, docs.size());
        double* out = ids.extend(taken);
        for (size_t i = 0; i < taken; ++i) {
          const Doc doc = docs[course.order == Order::oldest ? i : docs.size() - 1 - i];
          out[i] = static_cast<double>(static_cast<int64_t>(map.id_of(doc)));
        }
        return (limit -= taken) > 0;
      });
}

uint64_t count(const State& state, const plan::Node& plan) {
  uint64_t total = 0;
  for (size_t segment = 0; segment < state.segments.size(); ++segment) {
    if (plan.kind == plan::Node::Kind::all) {
      total += state.segments[segment].docs() - state.segments.deleted(segment).size();
      continue;
    }
    const Arena::Scope scope(state.work.nodes);
    total += match::count_all(state.compile(plan, segment));
  }
  return total;
}

uint64_t count_distinct(const State& state, const plan::Node& plan, FieldId field) {
  uint64_t alone = 0;
  std::vector<labels::DocSet> handles(state.segments.size());
  state.for_each_match(plan, [&](size_t segment, std::span<const Doc> docs) {
    const codec::Column column = state.segments[segment].column(field);
    for (const Doc doc : docs) {
      const auto handle = static_cast<uint32_t>(column.at(doc));
      if (handle == 0) {
        ++alone;
      } else {
        handles[segment].set(handle, true);
      }
    }
  });
  if (handles.size() == 1) return alone + handles[0].size();
  std::unordered_set<std::string_view> values;
  Array<uint32_t> own;
  for (size_t segment = 0; segment < handles.size(); ++segment) {
    const auto terms = state.segments[segment].terms();
    own.clear();
    codec::read_postings(handles[segment].postings(), own);
    values.reserve(values.size() + own.size());
    for (const uint32_t handle : own) values.insert(state.work.nodes.copy(terms->text_at(handle)));
  }
  return alone + values.size();
}

LabelCounts count_labels(const State& state, const plan::Node& plan) {
  LabelCounts counts;
  for (size_t segment = 0; segment < state.segments.size(); ++segment) {
    LabelCounts own = count_labels_in(state, plan, segment);
    LabelCounts both;
    both.reserve(counts.size() + own.size());
    for (auto next = counts.begin(), more = own.begin();
         next != counts.end() || more != own.end();) {
      auto& least = *(more == own.end() || (next != counts.end() && *next < *more) ? next : more)++;
      if (!both.empty() && both.back().first == least.first) {
        both.back().second += least.second;
      } else {
        both.push_back(std::move(least));
      }
    }
    counts = std::move(both);
  }
  return counts;
}

} // namespace rockchuck::search
