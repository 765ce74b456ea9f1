// The vector kernels that read text. Their input has no padding, so a tail is read by stepping back
// over bytes already seen, or in small pieces. See primitives.h.
#pragma once

#include <algorithm>

#include "simd/primitives.h"

namespace rockchuck::simd::vectors {

// Reads exactly min(size, 16) bytes; the other lanes are zero.
ROCKCHUCK_INLINE U8x16 load_up_to_16(const uint8_t* bytes, size_t size) {
  if (size >= 16) return load_vector<U8x16>(bytes);
  uint64_t low = 0;
  uint64_t high = 0;
  if (size > 8) {
    low = load<uint64_t>(bytes);
    high = load<uint64_t>(bytes + size - 8) >> 8 * (16 - size);
  } else if (size >= 4) {
    low = load<uint32_t>(bytes) | uint64_t{load<uint32_t>(bytes + size - 4)} << 8 * (size - 4);
  } else if (size > 0) {
    low = bytes[0] | bytes[size / 2] << 8 * (size / 2) | bytes[size - 1] << 8 * (size - 1);
  }
  return U8x16(U64x2{low, high});
}

ROCKCHUCK_VECTOR size_t narrow_ascii(const char16_t* units, size_t count, uint8_t* out) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(units);
  if (count < 16) {
    const U8x16 second = count > 8 ? load_up_to_16(bytes + 16, 2 * count - 16) : U8x16{};
    const U8x16 narrowed = narrow(load_up_to_16(bytes, 2 * count), second);
    if (count > 0) store_vector(out, narrowed);
    return std::countr_zero(high_bits(narrowed) | 1U << count);
  }
  for (size_t at = 0;; at = std::min(at + 16, count - 16)) {
    const U8x16 narrowed =
        narrow(load_vector<U8x16>(units + at), load_vector<U8x16>(units + at + 8));
    store_vector(out + at, narrowed);
    const uint32_t beyond_ascii = high_bits(narrowed);
    if (beyond_ascii != 0) return at + std::countr_zero(beyond_ascii);
    if (at == count - 16) return count;
  }
}

// Gives the classes in the highest bit of each byte. The signed comparisons test ranges that have
// been moved to begin at -128.
template <class Signed, class V>
ROCKCHUCK_INLINE void classify(V text, uint8_t* lowered, V& word, V& special) {
  const V letter = V(Signed((text | 0x20) + (128 - 'a')) < -128 + 26);
  const V digit = V(Signed(text + (128 - '0')) < -128 + 10);
  store_vector(lowered, text | (letter & 0x20));
  word = letter | digit;
  special = text | V((text | ('+' ^ '#')) == '+');
}

struct TextBits {
  uint64_t word = 0;
  uint64_t special = 0;
};

ROCKCHUCK_INLINE TextBits classify_line(const uint8_t* text, uint8_t* lowered) {
  Line word;
  Line special;
  ROCKCHUCK_UNROLL
  for (size_t i = 0; i < kLineVectors; ++i) {
    const size_t at = i * kVectorBytes;
    classify<I8>(load_vector<U8>(text + at), lowered + at, word[i], special[i]);
  }
  return {high_bits(word), high_bits(special)};
}

// The bits of the last, incomplete line.
ROCKCHUCK_INLINE TextBits classify_tail(const uint8_t* text, size_t size, uint8_t* lowered) {
  if (size > kLineBytes) {
    const TextBits bits = classify_line(text + size - kLineBytes, lowered + size - kLineBytes);
    const size_t seen = kLineBytes - size % kLineBytes;
    return {bits.word >> seen, bits.special >> seen};
  }
  TextBits bits;
  for (size_t at = 0; at < size; at += 16) {
    U8x16 word;
    U8x16 special;
    classify<I8x16>(load_up_to_16(text + at, size - at), lowered + at, word, special);
    bits.word |= uint64_t{high_bits(word)} << at;
    bits.special |= uint64_t{high_bits(special)} << at;
  }
  return bits;
}

ROCKCHUCK_VECTOR void classify_text(const uint8_t* text, size_t size, uint8_t* lowered,
                                    uint64_t* word_bits, uint64_t* special_bits) {
  for (size_t at = 0; at < size; at += kLineBytes) {
    const TextBits bits = size - at >= kLineBytes ? classify_line(text + at, lowered + at)
                                                  : classify_tail(text, size, lowered);
    *word_bits++ = bits.word;
    *special_bits++ = bits.special;
  }
}

} // namespace rockchuck::simd::vectors
