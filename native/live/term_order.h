// Sorting terms by their text, and then their field.
#pragma once

#include "base/buffer.h"
#include "base/callback.h"

namespace rockchuck::live {

struct SortKey {
  uint64_t prefix; // the first eight bytes, as a number that sorts as they do
  uint32_t term;
};

// `is_less` is asked only about terms with one prefix.
void sort_terms(Array<SortKey>& keys, Callback<bool(uint32_t a, uint32_t b)> is_less);

} // namespace rockchuck::live
