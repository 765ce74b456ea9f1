// Upper bounds on what a term adds to a BM25 score, one byte for each block or stripe of its
// postings, so that ranking can skip those that cannot reach the top.
//
// A bound is on the term's frequency normalised by the field's length,
//   frequency / (1 - b + b * length / average),   b = 0.75,
// where `average` is the field's in that segment. For a larger average, multiply by their ratio.
#pragma once

#include <cmath>

#include "base/bytes.h"

namespace rockchuck::codec {

// The length of a term's field in each of its documents. A length may be given too low, which only
// loosens the bounds.
struct PostingLengths {
  std::span<const uint16_t> lengths;
  float average = 0;
};

// A byte stands for 2^((byte - 128) / 16), and the last for no bound at all.
inline float bound_of(uint8_t code) {
  return code == UINT8_MAX ? INFINITY : std::exp2(static_cast<float>(code - 128) / 16);
}

// The byte for some documents, given their lengths and exactly their position lists.
uint8_t encode_bound(Bytes lists, const uint16_t* lengths, float average);

} // namespace rockchuck::codec
