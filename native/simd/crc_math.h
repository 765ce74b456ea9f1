// Arithmetic on CRC-32C states, which are polynomials with x^0 in the highest bit.
#pragma once

#include <array>

#include "base/bytes.h"

namespace rockchuck::simd {

// The state after `count` more zero bits.
constexpr uint32_t crc_after_zeros(uint32_t state, size_t count) {
  constexpr uint32_t kPolynomial = 0x82f63b78;
  for (; count > 0; --count) state = state >> 1 ^ (state & 1) * kPolynomial;
  return state;
}

// Maps a state's lowest byte to what it leaves after `zero_bytes` more zero bytes.
constexpr std::array<uint32_t, 256> crc_table(size_t zero_bytes) {
  std::array<uint32_t, 256> table{};
  // The map is linear, and each lower bit is one step further than the bit above it.
  uint32_t image = crc_after_zeros(0x80, 8 * zero_bytes);
  for (size_t bit = 0x80; bit > 0; bit /= 2, image = crc_after_zeros(image, 1)) {
    for (size_t higher = 0; higher < 256; higher += 2 * bit) {
      table[higher + bit] = table[higher] ^ image;
    }
  }
  return table;
}

// What the bytes of `state` leave after `ZeroBytes` more zero bytes, counted from the lowest.
template <size_t ZeroBytes, class State> uint32_t crc_advance(State state) {
  static constexpr auto kTables = [] {
    std::array<std::array<uint32_t, 256>, sizeof(State)> tables{};
    for (size_t i = 0; i < tables.size(); ++i) tables[i] = crc_table(ZeroBytes - i);
    return tables;
  }();
  uint32_t result = 0;
#pragma GCC unroll 8
  for (size_t i = 0; i < sizeof state; ++i) result ^= kTables[i][state >> 8 * i & 0xff];
  return result;
}

} // namespace rockchuck::simd
