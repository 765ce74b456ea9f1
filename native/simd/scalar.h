// The portable kernels: the reference for the vector versions, and what those fall back on.
// kernels.h describes each. They keep no state, so any thread may call them.
#pragma once

#include "simd/kernels.h"

namespace rockchuck::simd::scalar {

uint32_t crc32c(uint32_t crc, const uint8_t* bytes, size_t size);
size_t narrow_ascii(const char16_t* units, size_t count, uint8_t* out);
void classify_text(const uint8_t* text, size_t size, uint8_t* lowered, uint64_t* word_bits,
                   uint64_t* special_bits);
void unpack(const uint8_t* packed, unsigned width, size_t count, uint32_t* out);
void sum_gaps(uint32_t* values, size_t count, uint32_t last);
size_t intersect(const uint32_t* docs, size_t count, const uint32_t* other, size_t other_count,
                 uint32_t* out);
size_t keep_by_bit(uint32_t* docs, size_t count, const uint64_t* bits, uint32_t base, bool wanted);
void set_bits(const uint32_t* docs, size_t count, uint64_t* bits, uint32_t base);
size_t list_bits(const uint64_t* bits, size_t words, uint32_t base, uint32_t* out);
size_t popcount(const uint64_t* bits, size_t words);
void or_bits(uint64_t* into, const uint64_t* bits, size_t words);
void and_bits(uint64_t* into, const uint64_t* bits, size_t words);
void and_not_bits(uint64_t* into, const uint64_t* bits, size_t words);
const uint8_t* skip_lists(const uint8_t* lists, const uint8_t* limit, size_t count);
void locate_in_block(const uint32_t* block, size_t block_count, const uint8_t* lists,
                     const uint8_t* limit, const uint32_t* docs, size_t count, const uint8_t** out);
void locate_in_bitmap(const uint64_t* bits, const uint32_t* stripes, const uint8_t* lists,
                      const uint8_t* limit, const uint32_t* docs, size_t count,
                      const uint8_t** out);
size_t keep_phrases(uint32_t* docs, size_t count, const PhraseWord* words, size_t word_count);

// Whether the words stand in a row in the document at `index` of the candidates.
bool has_phrase(const PhraseWord* words, size_t word_count, size_t index);

inline constexpr Kernels kKernels{
    "scalar",  crc32c,       narrow_ascii, classify_text,   unpack,           sum_gaps,
    intersect, keep_by_bit,  set_bits,     list_bits,       popcount,         or_bits,
    and_bits,  and_not_bits, skip_lists,   locate_in_block, locate_in_bitmap, keep_phrases};

} // namespace rockchuck::simd::scalar
