// Driving a matcher over a segment, a window at a time.
#pragma once

#include <cassert>

#include "match/term.h"
#include "simd/kernels.h"

namespace rockchuck::match {

inline constexpr size_t kEveryMatch = SIZE_MAX;

// The documents of a segment from `begin` up to `end`.
struct DocRange {
  Doc begin;
  Doc end;
};

// The matches in one window. Nothing is read until they are asked for, in whichever form is
// cheapest for the asker. All that it returns lasts as long as it does.
class Matches {
public:
  // Only those within `range` count.
  Matches(Matcher& matcher, Arena& scratch, Window window, DocRange range)
      : matcher_(matcher), scratch_(scratch), scope_(scratch), window_(window), range_(range) {
    assert(!window.empty() && window.size() <= kMaxWindow);
  }

  Window window() const { return window_; }
  // Ascending, and followed by padding. The asker may change them.
  std::span<Doc> docs() {
    Doc* room = scratch_.buffer<Doc>(window_.size());
    std::span<Doc> found(room, matcher_.collect(window_, room));
    found = found.first(count_below(found, range_.end));
    found = found.subspan(count_below(found, range_.begin));
    was_empty_ = found.empty();
    return found;
  }
  size_t count() { return is_cut() ? docs().size() : matcher_.count(window_); }
  // Sets their bits among those of the whole segment.
  void mark(uint64_t* bits) {
    if (!is_cut()) return matcher_.mark(window_, bits + window_.begin / 64);
    const std::span<Doc> found = docs();
    simd::kernels.set_bits(found.data(), found.size(), bits, 0);
  }
  bool was_empty() const { return was_empty_; }

private:
  bool is_cut() const { return range_.begin > window_.begin || range_.end < window_.end; }

  Matcher& matcher_;
  Arena& scratch_;
  Arena::Scope scope_;
  Window window_;
  DocRange range_;
  bool was_empty_ = false;
};

// The range of a whole segment. It ends with a window, so that none of its windows is cut.
inline DocRange all_of(Doc docs) {
  return {0, round_up(docs, 64)};
}

// Calls visit(matches) for each window of `range`, in `order`, until that returns false. The result
// is false if it did.
//
// The first window is sized to hold about `wanted` matches and later ones grow, so the work done is
// in proportion to the matches that are used. Real words come in clusters, so a window is also cut
// short where it holds more candidates than have been tried so far.
template <class Visit>
bool walk(Matcher& matcher, Arena& scratch, DocRange range, Order order, size_t wanted,
          Visit visit) {
  if (range.begin >= range.end) return true;
  const float likely = 1.25F * static_cast<float>(wanted) / matcher.estimate().density;
  Doc size = likely < kMaxWindow ? round_up(static_cast<Doc>(likely) + 1, 64) : kMaxWindow;
  auto candidates = static_cast<Doc>(std::clamp<size_t>(wanted, codec::kBlockDocs, kMaxWindow));
  for (Window rest = Window::covering(range.begin, range.end - 1); !rest.empty();) {
    Deadline::check();
    rest = matcher.narrow(rest, order);
    if (rest.empty()) break;
    const Doc reach = std::min(size, rest.size());
    const Window full = order == Order::newest ? Window{rest.end - reach, rest.end}
                                               : Window{rest.begin, rest.begin + reach};
    const Window window = candidates < kMaxWindow ? matcher.shorten(full, order, candidates) : full;
    rest = order == Order::newest ? Window{rest.begin, window.begin} : Window{window.end, rest.end};
    Matches matches(matcher, scratch, window, range);
    if (!visit(matches)) return false;
    if (window.size() < full.size()) {
      candidates = std::min(kMaxWindow, candidates + candidates / 2);
    } else {
      size = std::min(kMaxWindow, size * (matches.was_empty() ? 3 : 2));
    }
  }
  return true;
}

// Calls visit(matches) for every window, oldest first.
template <class Visit> void walk_all(Matcher* matcher, Arena& scratch, Visit visit) {
  if (matcher == nullptr) return;
  walk(*matcher, scratch, {0, matcher->estimate().extent.end}, Order::oldest, kEveryMatch,
       [&](Matches& matches) {
         visit(matches);
         return true;
       });
}

} // namespace rockchuck::match
