#include "live/term_order.h"

#include <array>
#include <numeric>
#include <vector>

namespace rockchuck::live {

void sort_terms(Array<SortKey>& keys, Callback<bool(uint32_t a, uint32_t b)> is_less) {
  const auto by_term = [&](const SortKey& a, const SortKey& b) {
    return a.prefix != b.prefix ? a.prefix < b.prefix : is_less(a.term, b.term);
  };
  constexpr size_t kFewTerms = 512;
  if (keys.size() <= kFewTerms) return std::sort(keys.begin(), keys.end(), by_term);

  // A radix sort by the first eight bytes, which leaves few ties.
  std::vector<std::array<uint32_t, 256>> places(8);
  for (const SortKey& key : keys) {
    for (size_t byte = 0; byte < 8; ++byte) ++places[byte][key.prefix >> 8 * byte & 0xff];
  }
  Array<SortKey> sorted;
  sorted.resize(keys.size());
  for (size_t byte = 0; byte < 8; ++byte) {
    std::exclusive_scan(places[byte].begin(), places[byte].end(), places[byte].begin(), 0U);
    for (const SortKey& key : keys) sorted[places[byte][key.prefix >> 8 * byte & 0xff]++] = key;
    std::swap(sorted, keys);
  }
  for (SortKey *first = keys.begin(), *end = first; first != keys.end(); first = end) {
    while (++end != keys.end() && end->prefix == first->prefix) {
    }
    if (end - first > 1) std::sort(first, end, by_term);
  }
}

} // namespace rockchuck::live
