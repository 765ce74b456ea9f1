// The primitives of the vector kernels on x86-64. neon.h has the same set. See lanes.h.
// PDEP is avoided: it takes hundreds of cycles on AMD processors before Zen 3.
#pragma once

#include <cpuid.h>
#include <immintrin.h>

#include "simd/lanes.h"

namespace rockchuck::simd::vectors {

inline constexpr const char* kName = "avx2";

// Asks the processor itself, since zig's runtime does not back __builtin_cpu_supports everywhere.
inline bool has_vectors() {
  constexpr unsigned kBasic = bit_SSE4_2 | bit_POPCNT | bit_OSXSAVE | bit_AVX;
  constexpr unsigned kExtended = bit_AVX2 | bit_BMI | bit_BMI2;
  constexpr unsigned kSavesVectorRegisters = 0b110;
  unsigned a = 0;
  unsigned b = 0;
  unsigned c = 0;
  unsigned d = 0;
  if (__get_cpuid(1, &a, &b, &c, &d) == 0 || (c & kBasic) != kBasic) return false;
  if (__get_cpuid_count(7, 0, &a, &b, &c, &d) == 0 || (b & kExtended) != kExtended) return false;
  __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
  return (a & kSavesVectorRegisters) == kSavesVectorRegisters;
}

inline bool has_crc() {
  return true;
}

// A whole register, so that no instruction is spent on narrowing it between steps.
using CrcState = uint64_t;

ROCKCHUCK_CRC CrcState crc_word(CrcState state, uint64_t word) {
  return _mm_crc32_u64(state, word);
}

ROCKCHUCK_CRC CrcState crc_byte(CrcState state, uint8_t byte) {
  return _mm_crc32_u8(static_cast<uint32_t>(state), byte);
}

// The highest bit of each byte.
ROCKCHUCK_INLINE uint32_t high_bits(U8x16 bytes) {
  return _mm_movemask_epi8(__m128i(bytes));
}

ROCKCHUCK_INLINE uint64_t high_bits(const Line& line) {
  const uint64_t low = static_cast<uint32_t>(_mm256_movemask_epi8(__m256i(line[0])));
  const uint64_t high = static_cast<uint32_t>(_mm256_movemask_epi8(__m256i(line[1])));
  return low | high << 32;
}

// A bit for each lane of a mask.
ROCKCHUCK_INLINE uint32_t lane_bits(U32 mask) {
  return _mm256_movemask_ps(__m256(mask));
}

// A bit for each lane that is zero.
ROCKCHUCK_INLINE uint32_t zero_lanes(U64 lanes) {
  return _mm256_movemask_pd(__m256d(lanes == 0));
}

ROCKCHUCK_INLINE bool any(U16 lanes) {
  return _mm256_testz_si256(__m256i(lanes), __m256i(lanes)) == 0;
}

// Sixteen 16-bit units as bytes; those above 255 become 255.
ROCKCHUCK_INLINE U8x16 narrow(U8x16 first, U8x16 second) {
  const __m128i most = _mm_set1_epi16(UINT8_MAX);
  return U8x16(
      _mm_packus_epi16(_mm_min_epu16(__m128i(first), most), _mm_min_epu16(__m128i(second), most)));
}

// As many leading bytes as there are lanes.
ROCKCHUCK_INLINE U16 widen(U8x16 bytes) {
  return U16(_mm256_cvtepu8_epi16(__m128i(bytes)));
}

// Moves each byte `Count` places later; zeros enter.
template <int Count> ROCKCHUCK_INLINE U8x16 shift_later(U8x16 bytes) {
  return U8x16(_mm_slli_si128(__m128i(bytes), Count));
}

// Rotates the bytes of each lane.
template <int Count> ROCKCHUCK_INLINE U64 rotate_bytes(U64 lanes) {
  constexpr uint64_t kOrder = std::rotl(uint64_t{0x0706050403020100}, 8 * Count);
  constexpr uint64_t kNext = kOrder + 0x0808080808080808;
  return U64(_mm256_shuffle_epi8(__m256i(lanes), __m256i(U64{kOrder, kNext, kOrder, kNext})));
}

// Reorders the 64-bit lanes. Applied to the result again and again, with `step` counting from 0, it
// brings each of them to each place.
ROCKCHUCK_INLINE U64 next_arrangement(U64 lanes, size_t step) {
  return step % 2 == 0 ? U64(_mm256_shuffle_epi32(__m256i(lanes), 0x4e))
                       : U64(_mm256_permute4x64_epi64(__m256i(lanes), 0x4e));
}

ROCKCHUCK_INLINE U8 add_saturating(U8 a, U8 b) {
  return U8(_mm256_adds_epu8(__m256i(a), __m256i(b)));
}

ROCKCHUCK_INLINE U16 add_saturating(U16 a, U16 b) {
  return U16(_mm256_adds_epu16(__m256i(a), __m256i(b)));
}

// Each lane becomes the sum of the lanes up to it, saturating.
ROCKCHUCK_INLINE U16 running_sums(U16 lanes) {
  lanes = add_saturating(lanes, U16(_mm256_slli_si256(__m256i(lanes), 2)));
  lanes = add_saturating(lanes, U16(_mm256_slli_si256(__m256i(lanes), 4)));
  lanes = add_saturating(lanes, U16(_mm256_slli_si256(__m256i(lanes), 8)));
  const __m256i totals = _mm256_shuffle_epi8(__m256i(lanes), _mm256_set1_epi16(0x0f0e));
  return add_saturating(lanes, U16(_mm256_permute2x128_si256(totals, totals, 0x08)));
}

// The same, wrapping.
ROCKCHUCK_INLINE U32 running_sums(U32 lanes) {
  lanes += U32(_mm256_slli_si256(__m256i(lanes), 4));
  lanes += U32(_mm256_slli_si256(__m256i(lanes), 8));
  const __m256i totals = _mm256_shuffle_epi32(__m256i(lanes), 0xff);
  return lanes + U32(_mm256_permute2x128_si256(totals, totals, 0x08));
}

// `value` in every lane. Unlike a plain initialiser, g++ does not redo it for each later sum.
ROCKCHUCK_INLINE U32 spread(uint32_t value) {
  return U32(_mm256_broadcastd_epi32(_mm_cvtsi32_si128(static_cast<int>(value))));
}

// The last lane, in every lane.
ROCKCHUCK_INLINE U32 spread_last(U32 lanes) {
  return U32(_mm256_permutevar8x32_epi32(__m256i(lanes), _mm256_set1_epi32(7)));
}

// The eight bytes at each address, a lane each.
ROCKCHUCK_INLINE U64 gather(const uint8_t* const* addresses) {
  __m256i spread[4];
  ROCKCHUCK_UNROLL
  for (size_t i = 0; i < 4; ++i) spread[i] = _mm256_set1_epi64x(load<int64_t>(addresses[i]));
  return U64(_mm256_blend_epi32(_mm256_blend_epi32(spread[0], spread[1], 0x0c),
                                _mm256_blend_epi32(spread[2], spread[3], 0xc0), 0xf0));
}

// Each four lanes pick bytes by `order` from 16: those at `first`, then those at `second`.
ROCKCHUCK_INLINE U32 pick_bytes(const uint8_t* first, const uint8_t* second, U8 order) {
  const __m256i bytes = _mm256_set_m128i(load_vector<__m128i>(second), load_vector<__m128i>(first));
  return U32(_mm256_shuffle_epi8(bytes, __m256i(order)));
}

// The set bits of each byte.
ROCKCHUCK_INLINE U8 count_bits(U8 bytes) {
  const __m256i table =
      _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
  return U8(_mm256_shuffle_epi8(table, __m256i(bytes & 15))) +
         U8(_mm256_shuffle_epi8(table, __m256i(bytes >> 4)));
}

ROCKCHUCK_INLINE size_t sum_bytes(U8 bytes) {
  const U64 sums = U64(_mm256_sad_epu8(__m256i(bytes), _mm256_setzero_si256()));
  return sums[0] + sums[1] + sums[2] + sums[3];
}

// Writes eight values: `base` plus each of eight bytes.
ROCKCHUCK_INLINE void store_offsets(uint32_t* out, U32 base, const uint8_t* bytes) {
  store_vector(out, base + U32(_mm256_cvtepu8_epi32(_mm_cvtsi64_si128(load<int64_t>(bytes)))));
}

// How many of eight values are at least `value`.
ROCKCHUCK_INLINE uint32_t count_at_least(const uint32_t* values, uint32_t value) {
  return _mm_popcnt_u32(lane_bits(U32(load_vector<U32>(values) >= value)));
}

// A bit for each of sixteen values that equals `value`.
ROCKCHUCK_INLINE uint32_t equal_bits(const uint32_t* values, uint32_t value) {
  return lane_bits(U32(load_vector<U32>(values) == value)) |
         lane_bits(U32(load_vector<U32>(values + 8) == value)) << 8;
}

} // namespace rockchuck::simd::vectors
