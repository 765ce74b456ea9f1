#include "search/walk.h"

namespace rockchuck::search {
namespace {

using match::DocRange;
using match::Matcher;

class Visitor final : public Collector {
public:
  explicit Visitor(Callback<void(size_t, std::span<Doc>)> visit) : visit_(visit) {}

  bool begin_segment(size_t segment, Matcher& /*matcher*/) override {
    segment_ = segment;
    return true;
  }
  void collect(match::Matches& matches) override {
    if (const std::span<Doc> docs = matches.docs(); !docs.empty()) visit_(segment_, docs);
  }

private:
  Callback<void(size_t, std::span<Doc>)> visit_;
  size_t segment_ = 0;
};

DocRange docs_within(const segment::Segment& segment, IdRange range) {
  const segment::Placement& placement = segment.placement();
  if (placement.end_id <= range.begin || placement.first_id >= range.end) return {0, 0};
  DocRange docs = match::all_of(segment.docs());
  if (range.begin > placement.first_id) docs.begin = segment.ids().lower_bound(range.begin);
  if (range.end < placement.end_id) docs.end = segment.ids().lower_bound(range.end);
  return docs;
}

} // namespace

Walk::Walk(Snapshot& snapshot, const plan::Node& plan, Matchers matchers)
    : snapshot_(snapshot), plan_(plan) {
  if (matchers == Matchers::dropped) return;
  kept_ = snapshot.work().nodes.array<std::optional<Matcher*>>(snapshot.segments().size());
  std::ranges::uninitialized_fill(kept_, std::nullopt);
}

void Walk::run(Collector& collector, Order order, IdRange range) {
  const size_t count = snapshot_.segments().size();
  for (size_t step = 0; step < count && collector.wanted() > 0; ++step) {
    const size_t segment = order == Order::oldest ? step : count - 1 - step;
    run_segment(collector, segment, docs_within(snapshot_.segments()[segment], range), order);
  }
}

// Newest first, the matcher is compiled with a cutoff near the segment's end, so that a wide prefix
// takes only the terms of the latest documents. If it made use of that and more matches are wanted,
// it is compiled again with a cutoff further back.
void Walk::run_segment(Collector& collector, size_t segment, DocRange docs, Order order) {
  constexpr uint64_t kGrowth = 24;
  // A cutoff saves little unless it leaves out all but this share of the segment.
  constexpr Doc kNearestOneIn = 8;
  const Doc size = snapshot_.segments()[segment].docs();
  uint64_t reach = std::min<uint64_t>(collector.wanted(), size) + 1;
  while (docs.begin < docs.end && collector.wanted() > 0) {
    reach *= kGrowth;
    const Doc end = std::min(docs.end, size);
    const bool is_near = order == Order::newest && size - end + reach < size / kNearestOneIn;
    plan::Cutoff cutoff{is_near ? end - static_cast<Doc>(reach) : 0};
    std::optional<Arena::Scope> scope;
    if (kept_.empty()) scope.emplace(snapshot_.work().nodes);
    Matcher* matcher = compile(segment, cutoff);
    const Doc begin = cutoff.is_used ? std::max(docs.begin, cutoff.since) : docs.begin;
    if (matcher != nullptr && collector.begin_segment(segment, *matcher)) {
      feed(collector, *matcher, {begin, docs.end}, order);
      collector.end_segment();
    }
    docs.end = begin;
  }
}

void Walk::run_window(Collector& collector, size_t segment, match::Window window, Order order) {
  feed(collector, *matcher_of(segment), {window.begin, window.end}, order);
}

void Walk::feed(Collector& collector, Matcher& matcher, DocRange docs, Order order) {
  match::walk(matcher, snapshot_.work().scratch, docs, order, collector.wanted(),
              [&](match::Matches& matches) {
                collector.collect(matches);
                return collector.wanted() > 0;
              });
}

Matcher* Walk::matcher_of(size_t segment) {
  assert(!kept_.empty());
  plan::Cutoff none;
  return compile(segment, none);
}

Matcher* Walk::compile(size_t segment, plan::Cutoff& cutoff) {
  if (!kept_.empty() && kept_[segment]) return *kept_[segment];
  Matcher* matcher = plan::compile(plan_, snapshot_.labels(), segment, snapshot_.work(), cutoff);
  if (!kept_.empty() && !cutoff.is_used) kept_[segment] = matcher;
  return matcher;
}

void for_each_match(Snapshot& snapshot, const plan::Node& plan,
                    Callback<void(size_t, std::span<Doc>)> visit) {
  Visitor visitor(visit);
  Walk(snapshot, plan).run(visitor);
}

} // namespace rockchuck::search
