#include "live/term_table.h"

namespace rockchuck::live {
namespace {

// Room for a term's first two documents and their positions is allocated with it.
constexpr uint8_t kFirstDocsRoom = 1;
constexpr uint32_t kFirstListBytes = 4;

bool is_less(const Term& a, const Term& b) {
  if (a.sort_prefix() != b.sort_prefix()) return a.sort_prefix() < b.sort_prefix();
  const int order = a.text().compare(b.text());
  return order != 0 ? order < 0 : a.field < b.field;
}

} // namespace

void TermTable::resize(uint32_t slots) {
  const Offset offset = heap_.allocate_zeros(uint64_t{slots} * sizeof(Slot));
  Slot* table = &heap_.at<Slot>(offset);
  const uint64_t old = heap_.header().table;
  for (const Slot slot :
       std::span(&heap_.at<Slot>(static_cast<Offset>(old >> 32)), static_cast<uint32_t>(old))) {
    if (slot.term == 0) continue;
    uint32_t i = slot.hash;
    while (table[i & (slots - 1)].term != 0) ++i;
    table[i & (slots - 1)] = slot;
  }
  release(heap_.header().table, uint64_t{offset} << 32 | slots);
}

Term& TermTable::add(const Probe& probe, uint64_t& slot) {
  // Each level holds a quarter of the terms of the one below.
  const auto levels = static_cast<uint8_t>(
      1 + std::min<size_t>(static_cast<size_t>(std::countl_zero(probe.hash)) / 2, kLevels - 1));
  const uint64_t docs = sizeof(Term) + round_up(probe.text.size(), 8) + levels * sizeof(Offset);
  const uint64_t lists = docs + (sizeof(Doc) << kFirstDocsRoom);
  const uint64_t size = round_up(lists + kFirstListBytes, 8);
  const Offset offset = heap_.allocate(size);
  Term& term = heap_.at<Term>(offset);
  term = {.tally = Term::kNoDocs,
          .docs = static_cast<Offset>(offset + docs),
          .lists = {static_cast<Offset>(offset + lists), 0, static_cast<uint32_t>(size - lists)},
          .last_position = 0,
          .size = static_cast<uint32_t>(probe.text.size()),
          .field = probe.field,
          .levels = levels,
          .docs_room = kFirstDocsRoom};
  store(&term + 1, probe.head);
  if (term.size > 8) std::memcpy(&term + 1, probe.text.data(), term.size);
  release(slot, std::bit_cast<uint64_t>(Slot{probe.hash, offset}));
  new_terms_.push_back({term.sort_prefix(), offset});

  const auto slots = static_cast<uint32_t>(heap_.header().table);
  if (++heap_.header().terms > slots / 2) resize(slots * (slots < (1U << 18) ? 4 : 2));
  return term;
}

// The terms go in sorted, each starting from the links before the last, so a large commit costs
// little more than its sort.
void TermTable::order_new_terms() {
  sort_terms(new_terms_,
             [this](Offset a, Offset b) { return is_less(heap_.at<Term>(a), heap_.at<Term>(b)); });
  std::array<Offset*, kLevels> before;
  before.fill(heap_.header().first_terms.data());
  for (const SortKey& added : new_terms_) {
    constexpr ptrdiff_t kLookAhead = 8;
    if (new_terms_.end() - &added > kLookAhead)
      __builtin_prefetch(&heap_.at<Term>((&added)[kLookAhead].term) + 1);
    Term& term = heap_.at<Term>(added.term);
    const auto next_is_less = [&](const Offset* links, size_t level) {
      return links[level] != 0 && is_less(heap_.at<Term>(links[level]), term);
    };
    size_t level = 0;
    while (level < kLevels && next_is_less(before[level], level)) ++level;
    for (Offset* links = level == 0 ? nullptr : before[level - 1]; level-- > 0;) {
      while (next_is_less(links, level)) links = heap_.at<Term>(links[level]).links();
      before[level] = links;
    }
    for (level = 0; level < term.levels; ++level) {
      term.links()[level] = before[level][level];
      release(before[level][level], added.term);
      before[level] = term.links();
    }
  }
  new_terms_.clear();
}

} // namespace rockchuck::live
