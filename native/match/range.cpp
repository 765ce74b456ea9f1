#include "match/range.h"

#include "match/disjunction.h"

namespace rockchuck::match {
namespace {

using codec::kColumnRows;

// How many of a block's rows match, as far as its header tells.
enum class Overlap : uint8_t { none, some, all };

// Those of the 64 rows from `first` that are candidates and pass the test.
template <class Test>
uint64_t test_each(Test& test, const codec::ColumnBlock& block, Doc first, uint64_t candidates) {
  uint64_t found = 0;
  for (; candidates != 0; candidates &= candidates - 1) {
    const auto bit = static_cast<Doc>(std::countr_zero(candidates));
    found |= (test.holds(block.at(first + bit)) ? uint64_t{1} : 0) << bit;
  }
  return found;
}

// Tests the values of a column.
struct ValueTest {
  uint64_t least;
  uint64_t greatest;

  bool holds(uint64_t value) const { return value - least <= greatest - least; }
  uint64_t select(const codec::ColumnBlock& block, Doc first, uint64_t candidates) const {
    return candidates == ~uint64_t{0} ? block.within(first, least, greatest)
                                      : test_each(*this, block, first, candidates);
  }
  Overlap overlap(const codec::ColumnHeader& header) const {
    if (header.greatest < least || header.least > greatest) return Overlap::none;
    const bool all = header.layout.full != 0 && holds(header.least) && holds(header.greatest);
    return all ? Overlap::all : Overlap::some;
  }
};

// Tests the values that a column of starts leads to.
struct ListTest {
  ValueTest test;
  codec::MoreValuesCursor more;

  bool holds(uint64_t start) {
    bool any = false;
    more.for_each_from(start, [&](uint64_t value) {
      Deadline::check_seldom();
      any = any || test.holds(value);
    });
    return any;
  }
  uint64_t select(const codec::ColumnBlock& block, Doc first, uint64_t candidates) {
    return test_each(*this, block, first, candidates);
  }
  static Overlap overlap(const codec::ColumnHeader& header) {
    return header.greatest == 0 ? Overlap::none : Overlap::some;
  }
};

template <class Test> class RangeMatcher final : public Matcher {
public:
  RangeMatcher(const Context& context, const codec::Column& column, const Test& test)
      : Matcher(context, {.extent = Window::covering(0, context.docs - 1),
                          .most = context.docs,
                          .density = 0.5F,
                          .dense = true,
                          .skips = true}),
        column_(column), test_(test) {}

  Window narrow(Window window, Order order) override {
    window = window.within(estimate_.extent);
    if (order == Order::oldest) {
      while (!window.empty() && overlap(window.begin) == Overlap::none) {
        window.begin = round_up(window.begin + 1, kColumnRows);
      }
    } else {
      while (!window.empty() && overlap(window.end - 1) == Overlap::none) {
        window.end = (window.end - 1) / kColumnRows * kColumnRows;
      }
    }
    return window;
  }

  void mark(Window window, uint64_t* bits) override {
    const auto rows_from = [&](Doc first) {
      const Doc rows = estimate_.most - first;
      return rows >= 64 ? ~uint64_t{0} : (uint64_t{1} << rows) - 1;
    };
    for_each_word(window, rows_from,
                  [&](Doc first, uint64_t found) { bits[(first - window.begin) / 64] |= found; });
  }

  void mask(Window window, uint64_t* bits, bool keep_matches) override {
    const auto word = [&](Doc first) -> uint64_t& { return bits[(first - window.begin) / 64]; };
    for_each_word(window, word,
                  [&](Doc first, uint64_t found) { word(first) &= keep_matches ? found : ~found; });
  }

  size_t filter(Doc* docs, size_t count) override {
    size_t kept = 0;
    for (size_t at = 0; at < count;) {
      const Doc end = round_up(docs[at] + 1, kColumnRows);
      const Overlap known = overlap(docs[at]);
      if (known == Overlap::some) {
        const codec::ColumnBlock block = column_.block(docs[at]);
        for (; at < count && docs[at] < end; ++at) {
          docs[kept] = docs[at];
          kept += test_.holds(block.at(docs[at])) ? 1 : 0;
        }
      }
      for (; at < count && docs[at] < end; ++at) {
        if (known == Overlap::all) docs[kept++] = docs[at];
      }
    }
    return kept;
  }

private:
  // Of the block that holds `doc`.
  Overlap overlap(Doc doc) const { return test_.overlap(column_.header(doc)); }

  // For each 64 documents from `first`, gives `accept` those of `candidates(first)` that match.
  template <class Candidates, class Accept>
  void for_each_word(Window window, Candidates candidates, Accept accept) {
    window = window.within(estimate_.extent);
    for (Doc first = window.begin; first < window.end; first += 64) {
      const uint64_t rest = candidates(first);
      if (rest == 0) continue;
      const Overlap known = overlap(first);
      uint64_t found = known == Overlap::all ? rest : 0;
      if (known == Overlap::some) found = test_.select(column_.block(first), first, rest);
      accept(first, found);
    }
  }

  codec::Column column_;
  Test test_;
};

} // namespace

Matcher* in_range(const Context& context, const codec::Column& first, const codec::MoreValues& more,
                  uint64_t least, uint64_t greatest) {
  if (!first || least > greatest) return nullptr;
  const ValueTest test{least, greatest};
  Matcher* by_first = context.nodes.make<RangeMatcher<ValueTest>>(context, first, test);
  if (!more) return by_first;
  const std::span<Matcher*> either = context.nodes.array<Matcher*>(2);
  either[0] = by_first;
  either[1] = context.nodes.make<RangeMatcher<ListTest>>(
      context, more.starts, ListTest{test, codec::MoreValuesCursor(more)});
  return any_of(context, either);
}

} // namespace rockchuck::match
