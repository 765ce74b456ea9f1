// Driving a matcher over a segment.
#pragma once

#include "match/term.h"

namespace rockchuck::match {

inline constexpr size_t kEveryMatch = SIZE_MAX;

// Calls `visit` with the matches from `begin` up to `end`, a window at a time in `order` but
// ascending within each, until it returns false; the result says whether it did not.
//
// The first window is sized to hold about `wanted` matches and later ones grow, so the work done is
// in proportion to the matches that are used. Real words come in clusters, so a window is also cut
// short where it holds more candidates than have been tried so far.
template <class Visit>
bool walk(Matcher& matcher, Arena& scratch, Doc begin, Doc end, Order order, size_t wanted,
          Visit visit) {
  if (begin >= end) return true;
  const float likely = 1.25F * static_cast<float>(wanted) / matcher.outline().density;
  Doc size = likely < kMaxWindow ? round_up(static_cast<Doc>(likely) + 1, 64) : kMaxWindow;
  auto candidates = static_cast<Doc>(std::clamp<size_t>(wanted, codec::kBlockDocs, kMaxWindow));
  for (Window rest = Window::covering(begin, end - 1); !rest.empty();) {
    rest = matcher.narrow(rest, order);
    if (rest.empty()) break;
    const Doc reach = std::min(size, rest.size());
    const Window full = order == Order::newest ? Window{rest.end - reach, rest.end}
                                               : Window{rest.begin, rest.begin + reach};
    const Window window = matcher.shorten(full, order, candidates);
    rest = order == Order::newest ? Window{rest.begin, window.begin} : Window{window.end, rest.end};
    const Arena::Scope scope(scratch);
    Doc* room = scratch.buffer<Doc>(window.size());
    std::span<Doc> docs(room, matcher.collect(window, room));
    docs = docs.first(count_below(docs, end));
    docs = docs.subspan(count_below(docs, begin));
    if (!docs.empty() && !visit(docs)) return false;
    if (window.size() < full.size()) {
      candidates = std::min(kMaxWindow, candidates + candidates / 2);
    } else {
      size = std::min(kMaxWindow, size * (docs.empty() ? 3 : 2));
    }
  }
  return true;
}

// Calls `visit` with every match, ascending, a window at a time.
template <class Visit> void walk_all(Matcher* matcher, Arena& scratch, Visit visit) {
  if (matcher == nullptr) return;
  walk(*matcher, scratch, 0, matcher->outline().extent.end, Order::oldest, kEveryMatch,
       [&](std::span<Doc> docs) {
         visit(docs);
         return true;
       });
}

inline size_t count_all(Matcher* matcher) {
  if (matcher == nullptr) return 0;
  if (matcher->outline().exact) return matcher->outline().most;
  size_t count = 0;
  for (Window rest = matcher->outline().extent; !rest.empty();) {
    rest = matcher->narrow(rest, Order::oldest);
    if (rest.empty()) break;
    const Window window = rest.within({0, rest.begin + kMaxWindow});
    count += matcher->count(window);
    rest.begin = window.end;
  }
  return count;
}

} // namespace rockchuck::match
