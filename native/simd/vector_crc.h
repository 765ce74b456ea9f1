// CRC-32C by the processor's instruction. See primitives.h.
#pragma once

#include "simd/crc_math.h"
#include "simd/primitives.h"

namespace rockchuck::simd::vectors {

// The instruction takes three cycles but can start every cycle, so three runs of `Run` bytes are
// summed side by side and then joined. Consumes `bytes` while three runs are left.
template <size_t Run> ROCKCHUCK_CRC CrcState crc_interleaved(CrcState state, Bytes& bytes) {
  for (; bytes.size() >= 3 * Run; bytes = bytes.subspan(3 * Run)) {
    CrcState second = 0;
    CrcState third = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < Run; i += 8) {
      state = crc_word(state, load<uint64_t>(&bytes[i]));
      second = crc_word(second, load<uint64_t>(&bytes[Run + i]));
      third = crc_word(third, load<uint64_t>(&bytes[2 * Run + i]));
    }
    state = crc_advance<Run>(static_cast<uint32_t>(state)) ^ second;
    state = crc_advance<Run>(static_cast<uint32_t>(state)) ^ third;
  }
  return state;
}

ROCKCHUCK_CRC uint32_t crc32c(uint32_t crc, const uint8_t* data, size_t size) {
  constexpr size_t kLongRun = 1360; // three of them nearly fill 4 KiB
  constexpr size_t kShortRun = 64;
  Bytes bytes(data, size);
  CrcState state = crc_interleaved<kLongRun>(~crc, bytes);
  state = crc_interleaved<kShortRun>(state, bytes);
  for (; bytes.size() >= 8; bytes = bytes.subspan(8)) {
    state = crc_word(state, load<uint64_t>(bytes.data()));
  }
  for (const uint8_t byte : bytes) state = crc_byte(state, byte);
  return ~static_cast<uint32_t>(state);
}

} // namespace rockchuck::simd::vectors
