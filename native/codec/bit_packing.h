// Integers of a chosen width, packed lowest bit first.
#pragma once

#include "base/buffer.h"

namespace rockchuck::codec {

inline constexpr unsigned kMaxPackedWidth = 56;

inline unsigned width_of(uint64_t value) {
  return static_cast<unsigned>(std::bit_width(value));
}

inline uint64_t low_bits(uint64_t value, unsigned width) {
  return value & ((uint64_t{1} << width) - 1);
}

// Reads up to seven bytes past the value.
inline uint64_t read_bits(const uint8_t* packed, size_t bit, unsigned width) {
  return low_bits(load<uint64_t>(packed + bit / 8) >> (bit % 8), width);
}

// Fills the bytes that `bits` bits take at the end of a buffer.
class BitWriter {
public:
  BitWriter(Buffer& out, size_t bits) : at_(out.extend(divide_up(bits, 8))) {}

  void put(uint64_t value, unsigned width) {
    word_ |= value << used_;
    used_ += width;
    store(at_, word_);
    at_ += used_ / 8;
    word_ >>= used_ & ~7U;
    used_ %= 8;
  }

private:
  uint8_t* at_;
  uint64_t word_ = 0;
  unsigned used_ = 0;
};

} // namespace rockchuck::codec
