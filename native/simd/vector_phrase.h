// The vector kernel that matches phrases, in three tiers. Each hands what it cannot decide to the
// next:
//   1. several documents at once, from the first eight bytes of each list, in 8-bit positions;
//   2. one document, a vector of each list at a time, in 16-bit positions;
//   3. the scalar version, for five-byte gaps and very long documents.
// Positions here count from 1. Sums saturate, and the highest value means "unknown". Lanes that
// end no gap add nothing, so they repeat a position, which changes no answer. See primitives.h.
#pragma once

#include <algorithm>

#include "base/position_list.h"
#include "simd/scalar.h"
#include "simd/vector_docs.h"

namespace rockchuck::simd::vectors {

// A mask of the elements of `wanted` that occur in the same 64-bit lane of `among`.
template <class V, int... Rotations> ROCKCHUCK_INLINE V occurs_in_lane(V wanted, U64 among) {
  return V(((wanted == V(among)) | ... | (wanted == V(rotate_bytes<Rotations>(among)))));
}

// The leading positions of one list in each lane. Marks in `partial` the lanes of those lists whose
// positions are not all there.
ROCKCHUCK_INLINE U8 leading_positions(const uint8_t* const* lists, U64& partial) {
  const U8 bytes = U8(gather(lists));
  const U64 marks = U64(bytes & kListEnd);
  const U8 inside = U8(marks ^ (marks - 1));
  const U8 gaps = bytes & (kListEnd - 1);
  U8 sums = ((gaps + 1) | U8(I8(gaps) > int8_t{kTwoByteGap - 1})) & inside;
  ROCKCHUCK_UNROLL
  for (int shift = 8; shift < 64; shift *= 2) sums = add_saturating(sums, U8(U64(sums) << shift));
  partial |= U64(marks == 0) | U64(sums == UINT8_MAX);
  return sums;
}

// A bit for each document.
struct Verdicts {
  uint64_t matches = 0;
  uint64_t undecided = 0;
};

// Tier 1, for up to 64 documents from `first` on.
ROCKCHUCK_INLINE Verdicts match_leading(const PhraseWord* words, size_t word_count, size_t first,
                                        size_t count) {
  constexpr size_t kStep = kLanes<uint64_t>;
  if (count < kStep) return {0, low_bits(count)};
  uint64_t missed = 0;
  uint64_t whole = 0;
  for (size_t next = 0; next < count; next += kStep) {
    const size_t i = std::min(next, count - kStep);
    U64 partial{};
    U8 wanted = leading_positions(words[0].lists + first + i, partial);
    U8 alive = ~U8{};
    for (size_t w = 1; w < word_count; ++w) {
      wanted = add_saturating(wanted, U8{} + 1);
      const U8 positions = leading_positions(words[w].lists + first + i, partial);
      alive &= occurs_in_lane<U8, 1, 2, 3, 4, 5, 6, 7>(wanted, U64(positions));
    }
    missed |= uint64_t{zero_lanes(U64(alive & ~U8(wanted == UINT8_MAX)))} << i;
    whole |= uint64_t{zero_lanes(partial)} << i;
  }
  return {~missed & UINT64_MAX >> (64 - count), missed & ~whole};
}

// Reads one list a vector at a time.
class PositionWindow {
public:
  ROCKCHUCK_INLINE void open(const uint8_t* list, const uint8_t* limit) {
    at_ = list;
    limit_ = limit;
    last_ = 0;
    advance();
  }

  ROCKCHUCK_INLINE void advance() {
    constexpr size_t kStep = kLanes<uint16_t>;
    constexpr U8x16 kPlaces{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};
    const auto bytes = load_vector<U8x16>(at_);
    const U8x16 values = bytes & (kListEnd - 1);
    const uint32_t marks = high_bits(bytes) & low_bits(kStep);
    const auto inside = U8x16(I8x16(kPlaces - 1) <= static_cast<int8_t>(lowest_bit(marks)));

    // In a run of high values, the first, third and so on begin a gap of two bytes.
    U8x16 last_low = kPlaces & U8x16(I8x16(values) < int8_t{kTwoByteGap});
    last_low = larger(last_low, shift_later<1>(last_low));
    last_low = larger(last_low, shift_later<2>(last_low));
    last_low = larger(last_low, shift_later<4>(last_low));
    if constexpr (kStep > 8) last_low = larger(last_low, shift_later<8>(last_low));
    const auto begins = U8x16(((kPlaces - last_low) & 1) == 1);

    // A gap is counted in the lane of its last byte.
    const U8x16 ends = inside & ~begins;
    const U8x16 low = (values + 1 + (shift_later<1>(begins) & uint8_t{kTwoByteGap})) & ends;
    const U8x16 high = shift_later<1>((values - uint8_t{kTwoByteGap}) & begins) & ends;
    const U16 too_long = U16(widen(high) == uint16_t{kFiveByteMarker - kTwoByteGap});
    const U16 gaps = (widen(low) + (widen(high) << 7)) | too_long;
    positions_ = add_saturating(running_sums(gaps), U16{} + last_);
    last_ = positions_[kStep - 1];
    at_ += kStep - (begins[kStep - 1] & 1); // a gap cut in two is read again
    ended_ = marks != 0 || at_ >= limit_;
  }

  // Zero in a lane before the first position.
  ROCKCHUCK_INLINE U16 positions() const { return positions_; }
  uint32_t last() const { return last_; }
  bool ended() const { return ended_; }
  // Whether a position, or a phrase that starts at one, may not fit in a lane.
  bool overflowed() const { return last_ >= UINT16_MAX - kMaxShortPhrase; }

private:
  ROCKCHUCK_INLINE static U8x16 larger(U8x16 a, U8x16 b) { return a > b ? a : b; }

  U16 positions_;
  const uint8_t* at_;
  const uint8_t* limit_;
  uint16_t last_;
  bool ended_;
};

// A mask of the lanes of `wanted` that occur anywhere in `among`.
ROCKCHUCK_INLINE U16 occurs_in(U16 wanted, U16 among) {
  U16 found{};
  auto arranged = U64(among);
  ROCKCHUCK_UNROLL
  for (size_t step = 0; step < kLanes<uint64_t>; ++step) {
    found |= occurs_in_lane<U16, 2, 4, 6>(wanted, arranged);
    arranged = next_arrangement(arranged, step);
  }
  return found;
}

// Tiers 2 and 3. No window moves back, so the time is linear in the length of the lists.
ROCKCHUCK_VECTOR bool has_phrase(const PhraseWord* words, size_t word_count, size_t index) {
  PositionWindow windows[kMaxShortPhrase];
  for (size_t w = 0; w < word_count; ++w) windows[w].open(words[w].lists[index], words[w].limit);
  for (PositionWindow& starts = windows[0]; !starts.overflowed(); starts.advance()) {
    auto alive = U16(starts.positions() != 0);
    bool exhausted = starts.ended();
    for (size_t w = 1; w < word_count; ++w) {
      U16 found{};
      for (PositionWindow& window = windows[w];; window.advance()) {
        if (window.overflowed()) return scalar::has_phrase(words, word_count, index);
        found |= occurs_in(starts.positions() + static_cast<uint16_t>(w), window.positions());
        if (w + 1U == word_count && any(alive & found)) return true;
        if (window.last() >= starts.last() + w) break;
        exhausted |= window.ended();
        if (window.ended()) break;
      }
      alive &= found;
    }
    if (exhausted) return false;
  }
  return scalar::has_phrase(words, word_count, index);
}

ROCKCHUCK_VECTOR size_t keep_phrases(uint32_t* docs, size_t count, const PhraseWord* words,
                                     size_t word_count) {
  size_t kept = 0;
  for (size_t first = 0; first < count; first += 64) {
    const size_t size = std::min<size_t>(count - first, 64);
    // A constant count lets the compiler drop the loop over words for the commonest phrases.
    auto [matches, undecided] = word_count == 2 ? match_leading(words, 2, first, size)
                                                : match_leading(words, word_count, first, size);
    for (; undecided != 0; undecided &= undecided - 1) {
      const size_t i = std::countr_zero(undecided);
      matches |= uint64_t{has_phrase(words, word_count, first + i)} << i;
    }
    kept += copy_chosen(docs + first, matches, docs + kept);
  }
  return kept;
}

} // namespace rockchuck::simd::vectors
