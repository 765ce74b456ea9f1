#include "search/page.h"

#include <unordered_set>

namespace rockchuck::search {
namespace {

using codec::kColumnRows;
using match::Matcher;
using match::Window;

class Pager {
public:
  Pager(const State& state, const plan::Node& plan, const PageRequest& request)
      : state_(state), plan_(plan), request_(request), matchers_(state.segments.size()),
        flip_(request.order == Order::newest ? 0 : ~uint64_t{0}) {}

  Page run() {
    const bool in_values = request_.order_by && (!request_.after || request_.after->value != 0);
    if (!in_values || offer_by_value()) offer_by_id(in_values ? std::nullopt : request_.after);
    return std::move(page_);
  }

private:
  // A match, or a window that has not been opened, with the best rank that it might hold. The
  // greatest comes first, so for `oldest` both numbers are flipped.
  struct Candidate {
    uint64_t value;
    uint64_t place;
    Window window;

    bool operator<(const Candidate& other) const {
      return std::tie(value, place) < std::tie(other.value, other.place);
    }
  };

  Matcher* matcher_of(size_t segment) {
    if (!matchers_[segment]) matchers_[segment] = state_.compile(plan_, segment);
    return *matchers_[segment];
  }

  Rank rank_of(Place place) const {
    const segment::Segment& segment = state_.segments[place.segment];
    return {request_.order_by ? segment.column(*request_.order_by).at(place.doc) : 0,
            segment.ids().id_of(place.doc)};
  }

  bool follows(Rank rank, Rank other) const {
    if ((rank.value == 0) != (other.value == 0)) return rank.value == 0;
    return std::pair(rank.value ^ flip_, rank.id ^ flip_) <
           std::pair(other.value ^ flip_, other.id ^ flip_);
  }

  // Takes the matches in order. False once the page is known to be full.
  bool offer(Place place, Rank rank) {
    if (rank.id >= request_.end || (request_.collapse && !is_first_of_group(place))) return true;
    page_.has_more = page_.hits.size() == request_.limit;
    if (!page_.has_more) page_.hits.push_back({place, rank});
    return !page_.has_more;
  }

  void offer_by_id(std::optional<Rank> after) {
    Course course{request_.order};
    if (after && course.order == Order::newest) course.end = after->id;
    if (after && course.order == Order::oldest) course.begin = after->id + 1;
    walk_segments(
        state_, course,
        [&](size_t segment, plan::Horizon& horizon) {
          return state_.compile(plan_, segment, horizon);
        },
        [&] { return request_.limit + 1 - page_.hits.size(); },
        [&](size_t segment, std::span<Doc> docs) {
          if (course.order == Order::newest) std::ranges::reverse(docs);
          return std::ranges::all_of(docs, [&](Doc doc) {
            const Rank rank = rank_of({segment, doc});
            return rank.value != 0 || offer({segment, doc}, rank);
          });
        });
  }

  // Best first: windows are opened in the order of the best value that their blocks record.
  bool offer_by_value() {
    for (size_t segment = 0; segment < matchers_.size(); ++segment) add_windows(segment);
    std::make_heap(candidates_.begin(), candidates_.end());
    while (!candidates_.empty()) {
      std::pop_heap(candidates_.begin(), candidates_.end());
      const Candidate best = candidates_.back();
      candidates_.pop_back();
      const Place place{(best.place ^ flip_) >> 32, static_cast<Doc>(best.place ^ flip_)};
      if (!best.window.empty()) {
        open(place.segment, best.window);
      } else if (!offer(place, rank_of(place))) {
        return false;
      }
    }
    return true;
  }

  uint64_t place_key(size_t segment, Doc doc) const { return (segment << 32 | doc) ^ flip_; }

  void add_windows(size_t segment) {
    constexpr float kMatchesPerWindow = 32;
    const codec::Column column = state_.segments[segment].column(*request_.order_by);
    Matcher* matcher = column ? matcher_of(segment) : nullptr;
    if (matcher == nullptr) return;
    Window rest = matcher->narrow(matcher->outline().extent, Order::oldest);
    if (!rest.empty()) rest = matcher->narrow(rest, Order::newest);
    const float likely = kMatchesPerWindow / matcher->outline().density;
    const Doc size = likely < match::kMaxWindow ? round_up(static_cast<Doc>(likely), kColumnRows)
                                                : match::kMaxWindow;
    for (Doc begin = rest.begin / kColumnRows * kColumnRows; begin < rest.end; begin += size) {
      const Window window = rest.within({begin, begin + size});
      uint64_t best = 0;
      uint64_t worst = UINT64_MAX;
      for (Doc row = begin; row < window.end; row += kColumnRows) {
        const codec::ColumnHeader block = column.header(row);
        if (block.greatest == 0) continue;
        best = std::max({best, block.least ^ flip_, block.greatest ^ flip_});
        worst = std::min({worst, block.least ^ flip_, block.greatest ^ flip_});
      }
      if (window.empty() || worst > best) continue;
      if (request_.after && worst > (request_.after->value ^ flip_)) continue;
      candidates_.push_back(
          {best, place_key(segment, flip_ == 0 ? window.end - 1 : window.begin), window});
    }
  }

  void open(size_t segment, Window window) {
    const codec::Column column = state_.segments[segment].column(*request_.order_by);
    match::walk(*matcher_of(segment), state_.work.scratch, window.begin, window.end, Order::oldest,
                match::kEveryMatch, [&](std::span<const Doc> docs) {
                  for (const Doc doc : docs) {
                    const uint64_t value = column.at(doc);
                    if (value == 0) continue;
                    if (request_.after && !follows(rank_of({segment, doc}), *request_.after))
                      continue;
                    candidates_.push_back({value ^ flip_, place_key(segment, doc), {}});
                    std::push_heap(candidates_.begin(), candidates_.end());
                  }
                  return true;
                });
  }

  bool is_first_of_group(Place place) {
    const segment::Segment& segment = state_.segments[place.segment];
    const uint64_t handle = segment.column(*request_.collapse).at(place.doc);
    if (handle == 0) return true;
    if (!seen_handles_.insert(place.segment << 32 | handle).second) return false;
    const auto [term, is_new] = seen_terms_.emplace(segment.terms()->text_at(handle));
    return is_new && !(request_.after && was_on_earlier_page(state_.work.nodes.copy(*term)));
  }

  // Looks at the group's own documents, so a cursor need not remember what was shown.
  bool was_on_earlier_page(std::string_view term) {
    Arena& scratch = state_.work.scratch;
    for (size_t i = matchers_.size(); i-- > 0;) {
      const segment::Segment& segment = state_.segments[i];
      const auto cursor = segment.terms();
      if (!cursor->seek(term) || cursor->text() != term || matcher_of(i) == nullptr) continue;
      const codec::Column column = segment.column(*request_.collapse);
      const Arena::Scope scope(scratch);
      Matcher* group = match::open_term({scratch, scratch, segment.docs()}, cursor->postings());
      const auto is_earlier = [&](Doc doc) {
        const Rank rank = rank_of({i, doc});
        return column.at(doc) == cursor->handle() && rank.id < request_.end &&
               !follows(rank, *request_.after);
      };
      const auto has_none = [&](std::span<Doc> docs) {
        const size_t matches = matcher_of(i)->filter(docs.data(), docs.size());
        return std::ranges::none_of(docs.first(matches), is_earlier);
      };
      if (!match::walk(*group, scratch, 0, segment.docs(), request_.order, 16, has_none))
        return true;
    }
    return false;
  }

  const State& state_;
  const plan::Node& plan_;
  const PageRequest& request_;
  std::vector<std::optional<Matcher*>> matchers_;
  uint64_t flip_;
  std::vector<Candidate> candidates_;
  std::unordered_set<uint64_t> seen_handles_;
  std::unordered_set<std::string> seen_terms_;
  Page page_;
};

} // namespace

Page find_page(const State& state, const plan::Node& plan, const PageRequest& request) {
  return Pager(state, plan, request).run();
}

} // namespace rockchuck::search
