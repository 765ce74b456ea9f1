// Adds terms to a live segment: to its hash table at once, and to its skip list, which keeps them
// in order for prefixes, key scans and sealing, at the end of each commit.
#pragma once

#include "live/heap.h"
#include "live/term_order.h"

namespace rockchuck::live {

class TermTable {
public:
  explicit TermTable(Heap& heap) : heap_(heap) {}

  // Makes the first table, or a larger one.
  void resize(uint32_t slots);

  // Calling each for a batch of terms in turn, before looking them up, lets cache misses overlap.
  void prefetch_slot(const Probe& probe) const { __builtin_prefetch(&first_slot(probe)); }
  void prefetch_term(const Probe& probe) const {
    const uint8_t* term = &heap_.at<uint8_t>(first_slot(probe).term);
    __builtin_prefetch(term);
    __builtin_prefetch(term + sizeof(Term) + 8);
  }
  Term& find_or_add(const Probe& probe) {
    Offset term = 0;
    uint64_t& slot = heap_.slot_of(probe, term);
    return term != 0 ? heap_.at<Term>(term) : add(probe, slot);
  }
  void order_new_terms();

private:
  const Slot& first_slot(const Probe& probe) const {
    const uint64_t table = heap_.header().table;
    return (&heap_.at<Slot>(
        static_cast<Offset>(table >> 32)))[probe.hash & (static_cast<uint32_t>(table) - 1)];
  }
  Term& add(const Probe& probe, uint64_t& slot);

  Heap& heap_;
  Array<SortKey> new_terms_;
};

} // namespace rockchuck::live
