#include "live/token_sorter.h"

#include "base/position_list.h"

namespace rockchuck::live {
namespace {

// A quarter of them hold the terms of most segments.
constexpr size_t kUsualSlots = size_t{1} << 18;
constexpr size_t kUsualTokens = size_t{3} << 19;
constexpr Doc kNoDoc = UINT32_MAX;

} // namespace

void TokenSorter::start(uint64_t seed) {
  seed_ = seed;
  entries_.clear();
  text_offsets_.clear();
  texts_.clear();
  tokens_.clear();
  spans_.clear();
  // Room that is not touched takes no memory, whereas growing would leave the old copies behind.
  entries_.room(kUsualSlots / 2);
  places_.clear();
  places_.room(kUsualSlots / 2);
  docs_.clear();
  lists_.clear();
  tokens_.room(kUsualTokens);
  docs_.room(kUsualTokens);
  lists_.room(2 * kUsualTokens);
  *entries_.extend(1) = {};
  text_offsets_.push_back(0);
  make_slots(kUsualSlots);
}

void TokenSorter::make_slots(size_t count) {
  slots_.clear();
  std::fill_n(slots_.extend(count), count, 0);
  for (uint32_t term = 1; term < entries_.size(); ++term) {
    size_t i = Probe(seed_, text_of_term(term), entries_[term].field).hash;
    while (slots_[i & (count - 1)] != 0) ++i;
    slots_[i & (count - 1)] = term;
  }
}

void TokenSorter::add(const text::Tokens& tokens, FieldId field, Doc doc, uint32_t first_position) {
  const auto count = static_cast<uint32_t>(tokens.size());
  // No gap is greater than the position that it leads to.
  const uint32_t most_bytes = gap_size(first_position + count);
  spans_.push_back({doc, first_position, count});
  // In three passes, so that cache misses overlap.
  for (size_t first = 0; first < count; first += probes_.size()) {
    const size_t size = std::min(probes_.size(), count - first);
    uint32_t* const terms = tokens_.extend(size);
    const uint64_t seed = seed_;
    const uint32_t* const slots = slots_.data();
    const size_t mask = slots_.size() - 1;
    for (size_t i = 0; i < size; ++i) {
      __builtin_prefetch(
          &slots[std::construct_at(&probes_[i], seed, tokens[first + i], field)->hash & mask]);
    }
    for (size_t i = 0; i < size; ++i) {
      __builtin_prefetch(&entries_[terms[i] = slots[probes_[i].hash & mask]]);
    }
    for (size_t i = 0; i < size; ++i) {
      const Probe& probe = probes_[i];
      if (probe.text.size() > 16 || !entries_[terms[i]].begins_and_ends_as(probe))
        terms[i] = find_or_add(probe);
      ++entries_[terms[i]].tokens;
      entries_[terms[i]].most_list_bytes += most_bytes;
    }
  }
}

uint32_t TokenSorter::find_or_add(const Probe& probe) {
  const std::string_view text = probe.text;
  const size_t mask = slots_.size() - 1;
  size_t i = probe.hash;
  for (; slots_[i & mask] != 0; ++i) {
    const uint32_t term = slots_[i & mask];
    if (entries_[term].begins_and_ends_as(probe) && text_of_term(term) == text) return term;
  }
  const auto term = static_cast<uint32_t>(entries_.size());
  slots_[i & mask] = term;
  *entries_.extend(1) = {probe.head,  probe.tail, static_cast<uint32_t>(text.size()),
                         probe.field, 0,          0};
  text_offsets_.push_back(static_cast<uint32_t>(texts_.size()));
  copy_padded(bytes_of(text), texts_.extend(text.size()));
  if (term > mask / 2) make_slots(4 * slots_.size());
  return term;
}

void TokenSorter::allot_places() {
  order_.clear();
  for (uint32_t term = 1; term < entries_.size(); ++term) {
    order_.push_back({__builtin_bswap64(entries_[term].head), term});
  }
  sort_terms(order_, [this](uint32_t a, uint32_t b) {
    return std::pair(text_of_term(a), entries_[a].field) <
           std::pair(text_of_term(b), entries_[b].field);
  });
  places_.resize(entries_.size());
  Place next = places_[0] = {0, 1, kNoDoc, 0}; // a byte precedes every list
  for (const SortKey& key : order_) {
    places_[key.term] = next;
    next.docs += entries_[key.term].tokens;
    next.lists += entries_[key.term].most_list_bytes;
  }
  docs_.resize(next.docs);
  lists_.resize(next.lists);
}

// The processor cannot predict whether a term is already in the document, so this does not branch
// on it. Room was allotted by positions, so a gap is capped at its position even in damaged input.
void TokenSorter::place_tokens() {
  constexpr size_t kAhead = 12;
  std::fill_n(tokens_.extend(2 * kAhead), 2 * kAhead, 0);
  const uint32_t* term = tokens_.data();
  Place* const places = places_.data();
  Doc* const docs = docs_.data();
  uint8_t* const lists = lists_.data();
  for (const auto [doc, first_position, count] : spans_) {
    for (uint32_t position = first_position; position < first_position + count; ++position) {
      __builtin_prefetch(&places[term[2 * kAhead]]);
      __builtin_prefetch(&docs[places[term[kAhead]].docs], 1);
      __builtin_prefetch(&lists[places[term[kAhead]].lists], 1);
      Place& place = places[*term++];
      const uint32_t again = -static_cast<uint32_t>(place.last_doc == doc);
      const uint32_t own = place.docs + again;
      const uint32_t at = place.lists;
      const uint32_t gap = std::min(position, position - (place.next_position & again));
      place.docs = own + 1;
      place.last_doc = doc;
      place.next_position = position + 1;
      docs[own] = doc;
      lists[at - 1] &= ~(kListEnd & again);
      place.lists = at + put_last_gap(&lists[at], gap);
    }
  }
}

void TokenSorter::finish(Visitor visit) {
  allot_places();
  place_tokens();
  uint32_t docs = 0;
  uint32_t lists = 1;
  for (const SortKey& key : order_) {
    const Entry& entry = entries_[key.term];
    const Place& end = places_[key.term];
    visit(text_of_term(key.term), {.count = end.docs - docs,
                                   .last = end.last_doc,
                                   .field = entry.field,
                                   .docs = bytes_of(docs_.view().subspan(docs, end.docs - docs)),
                                   .lists = lists_.view().subspan(lists, end.lists - lists)});
    docs += entry.tokens;
    lists += entry.most_list_bytes;
  }
}

} // namespace rockchuck::live
