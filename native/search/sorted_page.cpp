// A page by the values of fields. It keeps the best hits so far in a heap. If the first field is a
// number or a date, windows are opened in the order of the best value that their blocks record,
// until none can beat the worst hit that is kept.
#include "search/groups.h"
#include "search/page.h"

namespace rockchuck::search {
namespace {

using codec::kColumnRows;
using match::Window;

// The best hits so far, and of each group only the best.
class TopHits {
public:
  TopHits(Walk& walk, const PageRequest& request)
      : request_(request), nodes_(walk.snapshot().work().nodes), groups_(walk, request) {}

  // What a hit must beat. Null until there are enough.
  const Rank* worst() const { return size_ == request_.hits ? &heap_.front().hit.rank : nullptr; }
  bool admits(const Rank& rank) const {
    return worst() == nullptr || request_.ordering.precedes(rank, *worst());
  }

  void offer(const Hit& hit) {
    Groups::Group* group = groups_.group_of(hit.place);
    const bool replaces = group != nullptr && group->best;
    if (group != nullptr && group->was_on_earlier_page) return;
    if (replaces && request_.ordering.precedes(*group->best, hit.rank)) return;
    heap_.push_back({{hit.place, hit.rank.copy_to(nodes_)}, group});
    if (group != nullptr) group->best = heap_.back().hit.rank;
    std::ranges::push_heap(heap_, by_rank());
    if (!replaces) ++size_;
    while (size_ > request_.hits || is_replaced(heap_.front())) drop_worst();
  }

  std::vector<Hit> take() {
    std::ranges::sort_heap(heap_, by_rank());
    std::vector<Hit> hits;
    hits.reserve(size_);
    for (const Entry& entry : heap_) {
      if (!is_replaced(entry)) hits.push_back(entry.hit);
    }
    return hits;
  }

private:
  struct Entry {
    Hit hit;
    Groups::Group* group;
  };
  struct ByRank {
    const Ordering* ordering;
    bool operator()(const Entry& a, const Entry& b) const {
      Deadline::check_seldom();
      return ordering->precedes(a.hit.rank, b.hit.rank);
    }
  };

  ByRank by_rank() const { return {&request_.ordering}; }
  // An entry stays in the heap after a better one of its group has come, until it reaches the top.
  static bool is_replaced(const Entry& entry) {
    return entry.group != nullptr &&
           (!entry.group->best || entry.group->best->id != entry.hit.rank.id);
  }
  void drop_worst() {
    std::ranges::pop_heap(heap_, by_rank());
    if (const Entry& entry = heap_.back(); !is_replaced(entry)) {
      --size_;
      if (entry.group != nullptr) entry.group->best.reset();
    }
    heap_.pop_back();
  }

  const PageRequest& request_;
  Arena& nodes_;
  Groups groups_;
  std::vector<Entry> heap_; // the worst on top
  size_t size_ = 0;         // without those that are replaced
};

class SortedCollector final : public Collector {
public:
  SortedCollector(Walk& walk, const PageRequest& request)
      : walk_(walk), request_(request), top_(walk, request) {}

  bool begin_segment(size_t segment, match::Matcher& matcher) override {
    const SortField& first = request_.ordering.fields[0];
    if (first.is_numeric()) put_off_windows(segment, matcher, first);
    if (!first.is_numeric()) enter(segment);
    return !first.is_numeric();
  }

  // A batch at a time, so that the hit to beat improves as it goes.
  void collect(match::Matches& matches) override {
    constexpr size_t kBatch = 256;
    const std::span<Doc> docs = matches.docs();
    if (request_.ordering.ties == Order::newest) std::ranges::reverse(docs);
    for (size_t at = 0; at < docs.size(); at += kBatch)
      offer(docs.subspan(at, std::min(kBatch, docs.size() - at)));
  }

  std::vector<Hit> finish() {
    std::make_heap(windows_.begin(), windows_.end());
    while (!windows_.empty() && may_hold_hits(windows_.front())) {
      std::pop_heap(windows_.begin(), windows_.end());
      const BoundedWindow best = windows_.back();
      windows_.pop_back();
      enter(best.segment);
      walk_.run_window(*this, best.segment, best.window, request_.ordering.ties);
    }
    return top_.take();
  }

private:
  struct BoundedWindow {
    uint64_t best_head;
    uint64_t turn; // among equals, lower for the window whose ids come first
    size_t segment;
    Window window;

    bool operator<(const BoundedWindow& other) const {
      return std::tie(best_head, turn) > std::tie(other.best_head, other.turn);
    }
  };

  void enter(size_t segment) {
    if (!ranks_ || segment != segment_)
      ranks_.emplace(walk_.snapshot(), segment, request_.ordering);
    segment_ = segment;
  }

  void put_off_windows(size_t segment, match::Matcher& matcher, const SortField& field) {
    constexpr float kMatchesPerWindow = 32;
    const codec::Column column =
        field.id ? walk_.snapshot().segments()[segment].column(*field.id) : codec::Column();
    Window rest = matcher.narrow(matcher.estimate().extent, Order::oldest);
    if (!rest.empty()) rest = matcher.narrow(rest, Order::newest);
    const float likely = kMatchesPerWindow / matcher.estimate().density;
    const Doc size = likely < match::kMaxWindow ? round_up(static_cast<Doc>(likely), kColumnRows)
                                                : match::kMaxWindow;
    const uint64_t first_head = request_.after ? request_.after->values[0].head : 0;
    for (Doc begin = rest.begin / kColumnRows * kColumnRows; begin < rest.end; begin += size) {
      const Window window = rest.within({begin, begin + size});
      if (window.empty()) continue;
      const codec::ValueBounds bounds = column.bounds(begin, window.end);
      const bool has_values = bounds.greatest != 0;
      const auto [best, worst] =
          std::minmax({field.head_of(bounds.least), field.head_of(bounds.greatest)});
      if (bounds.is_full && worst < first_head) continue;
      const uint64_t place = segment << 32 | begin;
      windows_.push_back({has_values ? best : SortValue::kLast,
                          request_.ordering.ties == Order::newest ? ~place : place, segment,
                          window});
    }
  }

  bool may_hold_hits(const BoundedWindow& next) const {
    const Rank* worst = top_.worst();
    if (worst == nullptr) return true;
    if (next.best_head != worst->values[0].head) return next.best_head < worst->values[0].head;
    if (worst->values.size() > 1) return true;
    const segment::Segment& segment = walk_.snapshot().segments()[next.segment];
    const Doc last = std::min(next.window.end, segment.docs()) - 1;
    const Doc first_in_order = request_.ordering.ties == Order::newest ? last : next.window.begin;
    return top_.admits({worst->values, segment.ids().id_of(first_in_order)});
  }

  // Best first, so that few are taken only to be dropped again.
  void offer(std::span<const Doc> docs) {
    Deadline::check();
    const Ordering& ordering = request_.ordering;
    const Arena::Scope scope(walk_.snapshot().work().scratch);
    const uint64_t first_head = request_.after ? request_.after->values[0].head : 0;
    const uint64_t last_head =
        top_.worst() != nullptr ? top_.worst()->values[0].head : SortValue::kLast;
    batch_.clear();
    for (const Doc doc : docs) {
      const uint64_t head = ranks_->first_at(doc).head;
      if (head < first_head || head > last_head) continue;
      const Rank rank = ranks_->at(doc);
      const bool is_on_later_page = !request_.after || ordering.precedes(*request_.after, rank);
      if (is_on_later_page && rank.id < request_.end && top_.admits(rank))
        batch_.push_back({{segment_, doc}, rank});
    }
    const auto is_worse = [&](const Hit& a, const Hit& b) {
      return ordering.precedes(b.rank, a.rank);
    };
    std::ranges::make_heap(batch_, is_worse);
    for (; !batch_.empty() && top_.admits(batch_.front().rank); batch_.pop_back()) {
      top_.offer(batch_.front());
      std::ranges::pop_heap(batch_, is_worse);
    }
  }

  Walk& walk_;
  const PageRequest& request_;
  TopHits top_;
  std::vector<BoundedWindow> windows_;
  size_t segment_ = 0;
  std::optional<RankReader> ranks_;
  std::vector<Hit> batch_;
};

} // namespace

std::vector<Hit> find_hits_by_value(Walk& walk, const PageRequest& request) {
  SortedCollector collector(walk, request);
  walk.run(collector, request.ordering.ties);
  return collector.finish();
}

} // namespace rockchuck::search
