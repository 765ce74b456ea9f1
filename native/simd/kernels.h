// The inner loops, in a scalar, an AVX2 and a NEON version that give the same results.
//
// Every input may be read, and every output written, up to kPadding bytes past its end, except
// where a comment says "exact". Nothing needs alignment beyond that of its type. `docs` are
// ascending and distinct. Damaged input gives meaningless output, but stays within those bounds.
#pragma once

#include "base/bytes.h"

namespace rockchuck::simd {

// A dense term records where the position lists of each stripe of this many documents begin.
inline constexpr uint32_t kStripeDocs = 512;
inline constexpr size_t kMaxShortPhrase = 8;

// One word of a phrase: a position list for each candidate document, all ending by `limit`.
struct PhraseWord {
  const uint8_t* const* lists;
  const uint8_t* limit;
};

struct Kernels {
  const char* name;

  // CRC-32C of `size` bytes (exact), continuing from `crc`.
  uint32_t (*crc32c)(uint32_t crc, const uint8_t* bytes, size_t size);

  // Copies the leading ASCII units as bytes and returns how many they are. Input is exact.
  size_t (*narrow_ascii)(const char16_t* units, size_t count, uint8_t* out);
  // Lower-cases ASCII letters into `lowered`, and sets a bit in `word_bits` for each ASCII letter
  // or digit and in `special_bits` for each '+', '#' or byte above 127. Bits past `size` in the
  // last word are zero. Input is exact.
  void (*classify_text)(const uint8_t* text, size_t size, uint8_t* lowered, uint64_t* word_bits,
                        uint64_t* special_bits);

  // Reads `count` values of `width` bits (0..32), packed lowest bit first.
  void (*unpack)(const uint8_t* packed, unsigned width, size_t count, uint32_t* out);
  // Turns `count - 1` gaps, in place, into the `count` values that end with `last`: each is its gap
  // and one below the next, modulo 2^32. `count` is not 0.
  void (*sum_gaps)(uint32_t* values, size_t count, uint32_t last);

  // Writes those of `docs` that are also in `other` to `out`, which may be `docs` or an
  // earlier place in the same array. `out` needs room for exactly `count`. Returns how many.
  size_t (*intersect)(const uint32_t* docs, size_t count, const uint32_t* other, size_t other_count,
                      uint32_t* out);
  // Keeps in `docs` (exact), in place, those whose bit, counted from `base`, equals `wanted`.
  size_t (*keep_by_bit)(uint32_t* docs, size_t count, const uint64_t* bits, uint32_t base,
                        bool wanted);
  // Sets the bit, counted from `base`, of each of `docs`.
  void (*set_bits)(const uint32_t* docs, size_t count, uint64_t* bits, uint32_t base);
  // Writes base + i for each set bit i, ascending. Returns how many.
  size_t (*list_bits)(const uint64_t* bits, size_t words, uint32_t base, uint32_t* out);

  // All exact.
  size_t (*popcount)(const uint64_t* bits, size_t words);
  void (*or_bits)(uint64_t* into, const uint64_t* bits, size_t words);
  void (*and_bits)(uint64_t* into, const uint64_t* bits, size_t words);
  void (*and_not_bits)(uint64_t* into, const uint64_t* bits, size_t words);

  // Returns the address after `count` position lists, or `limit` if they end later.
  const uint8_t* (*skip_lists)(const uint8_t* lists, const uint8_t* limit, size_t count);
  // Finds the position list of each of `docs`, all of which are in `block`, whose lists begin at
  // `lists`. No result is past `limit`.
  void (*locate_in_block)(const uint32_t* block, size_t block_count, const uint8_t* lists,
                          const uint8_t* limit, const uint32_t* docs, size_t count,
                          const uint8_t** out);
  // The same for a dense term: `docs` are set in `bits`, and the lists of stripe s begin at
  // `lists + stripes[s]`. Reads only the stripes that hold one of `docs`.
  void (*locate_in_bitmap)(const uint64_t* bits, const uint32_t* stripes, const uint8_t* lists,
                           const uint8_t* limit, const uint32_t* docs, size_t count,
                           const uint8_t** out);
  // Keeps in `docs` (exact), in place, those in which 2..kMaxShortPhrase words stand in a row.
  size_t (*keep_phrases)(uint32_t* docs, size_t count, const PhraseWord* words, size_t word_count);
};

// The versions that this processor can run: scalar first, the fastest last.
std::span<const Kernels* const> available() noexcept;

// The fastest version, chosen when the library loads.
extern const Kernels& kernels;

} // namespace rockchuck::simd
