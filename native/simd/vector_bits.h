// The vector kernels over bitmaps. See primitives.h.
#pragma once

#include <algorithm>
#include <array>

#include "simd/primitives.h"

namespace rockchuck::simd::vectors {

// kSetBits[b] lists the set bits of byte b, ascending.
inline constexpr auto kSetBits = [] {
  std::array<std::array<uint8_t, 8>, 256> table{};
  for (unsigned byte = 0; byte < 256; ++byte) {
    for (unsigned rest = byte, i = 0; rest != 0; rest &= rest - 1) {
      table[byte][i++] = static_cast<uint8_t>(std::countr_zero(rest));
    }
  }
  return table;
}();

// The place of the set bit that has `rank` others below it. There must be one.
ROCKCHUCK_INLINE size_t select_bit(uint64_t word, size_t rank) {
  constexpr uint64_t kEachByte = 0x0101010101010101;
  uint64_t counts = word - (word >> 1 & 0x55 * kEachByte);
  counts = (counts & 0x33 * kEachByte) + (counts >> 2 & 0x33 * kEachByte);
  const uint64_t totals = ((counts + (counts >> 4)) & 0x0f * kEachByte) * kEachByte;
  // A byte overflows into its highest bit once the total up to it exceeds `rank`.
  const size_t shift =
      std::countr_zero((totals + (0x7f - rank) * kEachByte) & 0x80 * kEachByte) - 7;
  return shift + kSetBits[word >> shift & 0xff][rank - (totals << 8 >> shift & 0xff)];
}

// Writes base + i for each set bit i, and up to eight more values. Returns how many bits are set.
ROCKCHUCK_INLINE size_t list_word(uint64_t word, uint32_t base, uint32_t* out) {
  constexpr size_t kFewBits = 4;
  const size_t count = std::popcount(word);
  if (count <= kFewBits) {
    ROCKCHUCK_UNROLL
    for (size_t i = 0; i < kFewBits; ++i, word &= word - 1) out[i] = base + lowest_bit(word);
    return count;
  }
  U32 bases = spread(base);
  ROCKCHUCK_UNROLL
  for (size_t shift = 0; shift < 64; shift += 8, bases += 8) {
    const uint64_t byte = word >> shift & 0xff;
    store_offsets(out, bases, kSetBits[byte].data());
    out += std::popcount(byte);
  }
  return count;
}

ROCKCHUCK_VECTOR size_t list_bits(const uint64_t* bits, size_t words, uint32_t base,
                                  uint32_t* out) {
  size_t count = 0;
  for (size_t first = 0; first < words; first += 64) {
    // Empty words are sorted out beforehand: a branch for each would often be mispredicted.
    const size_t size = std::min<size_t>(words - first, 64);
    uint64_t empty = 0;
    for (size_t i = 0; i < size; i += kLanes<uint64_t>) {
      empty |= uint64_t{zero_lanes(load_vector<U64>(bits + first + i))} << i;
    }
    for (uint64_t rest = ~empty & UINT64_MAX >> (64 - size); rest != 0; rest &= rest - 1) {
      const size_t i = first + std::countr_zero(rest);
      count += list_word(bits[i], base + static_cast<uint32_t>(64 * i), out + count);
    }
  }
  return count;
}

ROCKCHUCK_VECTOR size_t popcount(const uint64_t* bits, size_t words) {
  constexpr size_t kStep = kLanes<uint64_t>;
  constexpr size_t kRun = 16 * kStep; // few enough that a byte holds its total
  size_t count = 0;
  for (; words >= kRun; bits += kRun, words -= kRun) {
    U8 totals{};
    ROCKCHUCK_UNROLL
    for (size_t i = 0; i < kRun; i += kStep) totals += count_bits(load_vector<U8>(bits + i));
    count += sum_bytes(totals);
  }
#pragma GCC unroll 4
  for (size_t i = 0; i < words; ++i) count += std::popcount(bits[i]);
  return count;
}

enum class Merge : uint8_t { either, both, first_only };

template <Merge How, class V> ROCKCHUCK_INLINE void merge_at(uint64_t* into, const uint64_t* bits) {
  const V first = load_vector<V>(into);
  const V second = load_vector<V>(bits);
  if constexpr (How == Merge::either) store_vector(into, first | second);
  if constexpr (How == Merge::both) store_vector(into, first & second);
  if constexpr (How == Merge::first_only) store_vector(into, first & ~second);
}

template <Merge How>
ROCKCHUCK_VECTOR void merge_bits(uint64_t* into, const uint64_t* bits, size_t words) {
  constexpr size_t kStep = kLanes<uint64_t>;
  size_t i = 0;
  for (; i + 2 * kStep <= words; i += 2 * kStep) {
    merge_at<How, U64>(into + i, bits + i);
    merge_at<How, U64>(into + i + kStep, bits + i + kStep);
  }
  for (; i < words; ++i) merge_at<How, uint64_t>(into + i, bits + i);
}

ROCKCHUCK_INLINE void set_bit(uint64_t* bits, uint32_t bit) {
  reinterpret_cast<uint8_t*>(bits)[bit / 8] |= 1 << bit % 8;
}

// An update waits for the one before it if both touch the same place. Updating bytes, not words,
// and taking the quarters of the list in turn makes that rare.
ROCKCHUCK_VECTOR void set_bits(const uint32_t* docs, size_t count, uint64_t* bits, uint32_t base) {
  const size_t quarter = count / 4;
  for (size_t i = 0; i < quarter; ++i) {
    ROCKCHUCK_UNROLL
    for (size_t part = 0; part < 4; ++part) set_bit(bits, docs[part * quarter + i] - base);
  }
  for (size_t i = 4 * quarter; i < count; ++i) set_bit(bits, docs[i] - base);
}

ROCKCHUCK_VECTOR size_t keep_by_bit(uint32_t* docs, size_t count, const uint64_t* bits,
                                    uint32_t base, bool wanted) {
  const uint64_t flip = wanted ? 0 : UINT64_MAX;
  size_t kept = 0;
#pragma GCC unroll 4
  for (size_t i = 0; i < count; ++i) {
    const uint32_t bit = docs[i] - base;
    docs[kept] = docs[i];
    kept += (bits[bit / 64] ^ flip) >> bit % 64 & 1;
  }
  return kept;
}

} // namespace rockchuck::simd::vectors
