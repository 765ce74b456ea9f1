// The vector types, and the marks for functions that use them.
//
// Only vector_kernels.cpp includes the headers of namespace `vectors`, and it hands their functions
// out only to a processor that can run them. The instruction set is enabled function by function,
// never for a file, so no inline function that other files share is compiled with it. For the same
// reason vectors never pass through a lambda or a library template, which would lack the mark.
#pragma once

#include "base/bytes.h"

#if defined(__x86_64__)
#define ROCKCHUCK_VECTOR [[gnu::target("avx2,bmi,bmi2,popcnt,sse4.2,crc32")]] inline
#define ROCKCHUCK_CRC ROCKCHUCK_VECTOR
#elif defined(__clang__)
#define ROCKCHUCK_VECTOR inline
#define ROCKCHUCK_CRC [[gnu::target("crc")]] inline
#else
#define ROCKCHUCK_VECTOR inline
#define ROCKCHUCK_CRC [[gnu::target("+crc")]] inline
#endif
#define ROCKCHUCK_INLINE [[gnu::always_inline]] ROCKCHUCK_VECTOR
#define ROCKCHUCK_UNROLL _Pragma("GCC unroll 16")

namespace rockchuck::simd::vectors {

#if defined(__x86_64__)
inline constexpr size_t kVectorBytes = 32;
#else
inline constexpr size_t kVectorBytes = 16;
#endif

// A comparison of vectors gives a mask: all ones in each lane where it holds.
using U8 [[gnu::vector_size(kVectorBytes)]] = uint8_t;
using I8 [[gnu::vector_size(kVectorBytes)]] = int8_t;
using U16 [[gnu::vector_size(kVectorBytes)]] = uint16_t;
using U32 [[gnu::vector_size(kVectorBytes)]] = uint32_t;
using U64 [[gnu::vector_size(kVectorBytes)]] = uint64_t;
using U8x16 [[gnu::vector_size(16)]] = uint8_t;
using I8x16 [[gnu::vector_size(16)]] = int8_t;
using U64x2 [[gnu::vector_size(16)]] = uint64_t;

template <class T> inline constexpr size_t kLanes = kVectorBytes / sizeof(T);

// A line is 64 bytes, so that a word holds one bit for each.
inline constexpr size_t kLineBytes = 64;
inline constexpr size_t kLineVectors = kLineBytes / kVectorBytes;
using Line = U8[kLineVectors];

template <class V> ROCKCHUCK_INLINE V load_vector(const void* from) {
  V vector;
  std::memcpy(&vector, from, sizeof vector);
  return vector;
}

template <class V> ROCKCHUCK_INLINE void store_vector(void* to, V vector) {
  std::memcpy(to, &vector, sizeof vector);
}

// The lowest `count` bits, for a count below 64.
ROCKCHUCK_INLINE uint64_t low_bits(size_t count) {
  return (uint64_t{1} << count) - 1;
}

// The place of the lowest set bit, or 63 if there is none: unlike countr_zero, never a branch.
ROCKCHUCK_INLINE uint32_t lowest_bit(uint64_t word) {
  return std::countr_zero(word | uint64_t{1} << 63);
}

} // namespace rockchuck::simd::vectors
