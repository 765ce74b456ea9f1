#include "match/range.h"

namespace rockchuck::match {
namespace {

using codec::kColumnRows;

class RangeMatcher final : public Matcher {
public:
  RangeMatcher(const Context& context, const codec::Column& column, uint64_t least,
               uint64_t greatest)
      : Matcher(context, {.extent = Window::covering(0, context.docs - 1),
                          .most = context.docs,
                          .density = 0.5F,
                          .dense = true,
                          .skips = true}),
        column_(column), least_(least), greatest_(greatest) {}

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
          kept += holds(block.at(docs[at])) ? 1 : 0;
        }
      }
      for (; at < count && docs[at] < end; ++at) {
        if (known == Overlap::all) docs[kept++] = docs[at];
      }
    }
    return kept;
  }

private:
  enum class Overlap : uint8_t { none, some, all };

  bool holds(uint64_t value) const { return value - least_ <= greatest_ - least_; }

  // Of the block that holds `doc`.
  Overlap overlap(Doc doc) const {
    const codec::ColumnHeader header = column_.header(doc);
    if (header.greatest < least_ || header.least > greatest_) return Overlap::none;
    const bool all = header.layout.full != 0 && holds(header.least) && holds(header.greatest);
    return all ? Overlap::all : Overlap::some;
  }

  // For each 64 documents from `first`, gives `accept` those of `candidates(first)` that match.
  template <class Candidates, class Accept>
  void for_each_word(Window window, Candidates candidates, Accept accept) const {
    window = window.within(estimate_.extent);
    for (Doc first = window.begin; first < window.end; first += 64) {
      uint64_t rest = candidates(first);
      if (rest == 0) continue;
      const Overlap known = overlap(first);
      uint64_t found = known == Overlap::all ? rest : 0;
      if (known == Overlap::some) {
        for (const codec::ColumnBlock block = column_.block(first); rest != 0; rest &= rest - 1) {
          const auto bit = static_cast<Doc>(std::countr_zero(rest));
          found |= (holds(block.at(first + bit)) ? uint64_t{1} : 0) << bit;
        }
      }
      accept(first, found);
    }
  }

  codec::Column column_;
  uint64_t least_;
  uint64_t greatest_;
};

} // namespace

Matcher* in_range(const Context& context, const codec::Column& column, uint64_t least,
                  uint64_t greatest) {
  if (!column || least > greatest) return nullptr;
  return context.nodes.make<RangeMatcher>(context, column, least, greatest);
}

} // namespace rockchuck::match
