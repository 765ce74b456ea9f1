// The primitives of the vector kernels on arm64. avx2.h has the same set and describes each.
// See lanes.h.
#pragma once

#include <arm_neon.h>
#if defined(__linux__)
#include <sys/auxv.h>
#endif

#include "simd/lanes.h"

namespace rockchuck::simd::vectors {

inline constexpr const char* kName = "neon";

inline bool has_vectors() {
  return true;
}

inline bool has_crc() {
#if defined(__ARM_FEATURE_CRC32)
  return true;
#elif defined(__linux__)
  return (getauxval(AT_HWCAP) & HWCAP_CRC32) != 0;
#else
  return false;
#endif
}

using CrcState = uint32_t;

// Assembly, because before clang 16 <arm_acle.h> hides these unless the whole file enables them.
ROCKCHUCK_CRC CrcState crc_word(CrcState state, uint64_t word) {
  __asm__("crc32cx %w0, %w0, %x1" : "+r"(state) : "r"(word));
  return state;
}

ROCKCHUCK_CRC CrcState crc_byte(CrcState state, uint8_t byte) {
  __asm__("crc32cb %w0, %w0, %w1" : "+r"(state) : "r"(uint32_t{byte}));
  return state;
}

// Keeps of each byte of a mask the bit that its place has in a byte.
ROCKCHUCK_INLINE uint8x16_t weigh(uint8x16_t mask) {
  return vandq_u8(mask, vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201)));
}

ROCKCHUCK_INLINE uint8x16_t weigh_high(U8 bytes) {
  return weigh(uint8x16_t(I8(bytes) < 0));
}

ROCKCHUCK_INLINE uint32_t join_weights(uint8x16_t weights) {
  return vaddvq_u16(vreinterpretq_u16_u8(vzip1q_u8(weights, vextq_u8(weights, weights, 8))));
}

ROCKCHUCK_INLINE uint32_t high_bits(U8x16 bytes) {
  return join_weights(weigh_high(bytes));
}

ROCKCHUCK_INLINE uint64_t high_bits(const Line& line) {
  const uint8x16_t nibbles = vpaddq_u8(vpaddq_u8(weigh_high(line[0]), weigh_high(line[1])),
                                       vpaddq_u8(weigh_high(line[2]), weigh_high(line[3])));
  return U64(vpaddq_u8(nibbles, nibbles))[0];
}

ROCKCHUCK_INLINE uint32_t lane_bits(U32 mask) {
  return vaddvq_u32(uint32x4_t(mask & U32{1, 2, 4, 8}));
}

ROCKCHUCK_INLINE uint32_t zero_lanes(U64 lanes) {
  return static_cast<uint32_t>(vaddvq_u64(uint64x2_t(U64(lanes == 0) & U64{1, 2})));
}

ROCKCHUCK_INLINE bool any(U16 lanes) {
  return U64(vpmaxq_u32(uint32x4_t(lanes), uint32x4_t(lanes)))[0] != 0;
}

ROCKCHUCK_INLINE U8x16 narrow(U8x16 first, U8x16 second) {
  return U8x16(vqmovn_high_u16(vqmovn_u16(uint16x8_t(first)), uint16x8_t(second)));
}

ROCKCHUCK_INLINE U16 widen(U8x16 bytes) {
  return U16(vmovl_u8(vget_low_u8(uint8x16_t(bytes))));
}

template <int Count> ROCKCHUCK_INLINE U8x16 shift_later(U8x16 bytes) {
  return U8x16(vextq_u8(vdupq_n_u8(0), uint8x16_t(bytes), 16 - Count));
}

template <int Count> ROCKCHUCK_INLINE U64 rotate_bytes(U64 lanes) {
  constexpr uint64_t kOrder = std::rotl(uint64_t{0x0706050403020100}, 8 * Count);
  return U64(vqtbl1q_u8(uint8x16_t(lanes), uint8x16_t(U64{kOrder, kOrder + 0x0808080808080808})));
}

ROCKCHUCK_INLINE U64 next_arrangement(U64 lanes, size_t /*step*/) {
  return U64(vextq_u64(uint64x2_t(lanes), uint64x2_t(lanes), 1));
}

ROCKCHUCK_INLINE U8 add_saturating(U8 a, U8 b) {
  return U8(vqaddq_u8(uint8x16_t(a), uint8x16_t(b)));
}

ROCKCHUCK_INLINE U16 add_saturating(U16 a, U16 b) {
  return U16(vqaddq_u16(uint16x8_t(a), uint16x8_t(b)));
}

ROCKCHUCK_INLINE U16 running_sums(U16 lanes) {
  lanes = add_saturating(lanes, U16(shift_later<2>(U8(lanes))));
  lanes = add_saturating(lanes, U16(shift_later<4>(U8(lanes))));
  return add_saturating(lanes, U16(shift_later<8>(U8(lanes))));
}

ROCKCHUCK_INLINE U32 running_sums(U32 lanes) {
  lanes += U32(shift_later<4>(U8(lanes)));
  return lanes + U32(shift_later<8>(U8(lanes)));
}

ROCKCHUCK_INLINE U32 spread(uint32_t value) {
  return U32(vdupq_n_u32(value));
}

ROCKCHUCK_INLINE U32 spread_last(U32 lanes) {
  return U32(vdupq_laneq_u32(uint32x4_t(lanes), 3));
}

ROCKCHUCK_INLINE U64 gather(const uint8_t* const* addresses) {
  return U64(vcombine_u8(vld1_u8(addresses[0]), vld1_u8(addresses[1])));
}

ROCKCHUCK_INLINE U32 pick_bytes(const uint8_t* first, const uint8_t* /*second*/, U8 order) {
  return U32(vqtbl1q_u8(vld1q_u8(first), uint8x16_t(order)));
}

ROCKCHUCK_INLINE U8 count_bits(U8 bytes) {
  return U8(vcntq_u8(uint8x16_t(bytes)));
}

ROCKCHUCK_INLINE size_t sum_bytes(U8 bytes) {
  return vaddlvq_u8(uint8x16_t(bytes));
}

ROCKCHUCK_INLINE void store_offsets(uint32_t* out, U32 base, const uint8_t* bytes) {
  const uint16x8_t offsets = vmovl_u8(vld1_u8(bytes));
  vst1q_u32(out, vaddw_u16(uint32x4_t(base), vget_low_u16(offsets)));
  vst1q_u32(out + 4, vaddw_high_u16(uint32x4_t(base), offsets));
}

ROCKCHUCK_INLINE uint32_t count_at_least(const uint32_t* values, uint32_t value) {
  const auto negated =
      (load_vector<U32>(values) >= value) + (load_vector<U32>(values + 4) >= value);
  return 0 - vaddvq_u32(uint32x4_t(negated));
}

ROCKCHUCK_INLINE uint32_t equal_bits(const uint32_t* values, uint32_t value) {
  uint8x16_t masks[4];
  ROCKCHUCK_UNROLL
  for (size_t i = 0; i < 4; ++i) masks[i] = uint8x16_t(load_vector<U32>(values + 4 * i) == value);
  return join_weights(
      weigh(vuzp1q_u8(vuzp1q_u8(masks[0], masks[1]), vuzp1q_u8(masks[2], masks[3]))));
}

} // namespace rockchuck::simd::vectors
