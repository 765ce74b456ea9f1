#include "simd/scalar.h"

#include <algorithm>
#include <array>

#include "base/position_list.h"
#include "simd/crc_math.h"

namespace rockchuck::simd::scalar {
namespace {

// The set bits in [from, to).
size_t count_between(const uint64_t* bits, uint32_t from, uint32_t to) {
  const auto below = [&](uint32_t bit) -> size_t {
    return std::popcount(bits[bit / 64] & ((uint64_t{1} << bit % 64) - 1));
  };
  return popcount(bits + from / 64, to / 64 - from / 64) + below(to) - below(from);
}

} // namespace

uint32_t crc32c(uint32_t crc, const uint8_t* bytes, size_t size) {
  uint32_t state = ~crc;
  for (; size >= 8; bytes += 8, size -= 8) state = crc_advance<8>(load<uint64_t>(bytes) ^ state);
  for (size_t i = 0; i < size; ++i) {
    state = state >> 8 ^ crc_advance<1>(static_cast<uint8_t>(state ^ bytes[i]));
  }
  return ~state;
}

size_t narrow_ascii(const char16_t* units, size_t count, uint8_t* out) {
  size_t i = 0;
  for (; i < count && units[i] < 0x80; ++i) out[i] = static_cast<uint8_t>(units[i]);
  return i;
}

void classify_text(const uint8_t* text, size_t size, uint8_t* lowered, uint64_t* word_bits,
                   uint64_t* special_bits) {
  for (size_t start = 0; start < size; start += 64) {
    uint64_t word = 0;
    uint64_t special = 0;
    for (size_t i = start; i < std::min(size, start + 64); ++i) {
      const uint8_t byte = text[i];
      const bool letter = static_cast<uint8_t>((byte | 0x20) - 'a') < 26;
      const bool digit = static_cast<uint8_t>(byte - '0') < 10;
      lowered[i] = letter ? byte | 0x20 : byte;
      word |= uint64_t{letter || digit} << i % 64;
      special |= uint64_t{byte == '+' || byte == '#' || byte > 127} << i % 64;
    }
    word_bits[start / 64] = word;
    special_bits[start / 64] = special;
  }
}

void unpack(const uint8_t* packed, unsigned width, size_t count, uint32_t* out) {
  const uint64_t mask = (uint64_t{1} << width) - 1;
  for (size_t i = 0, bit = 0; i < count; ++i, bit += width) {
    out[i] = static_cast<uint32_t>(load<uint64_t>(packed + bit / 8) >> bit % 8 & mask);
  }
}

void sum_gaps(uint32_t* values, size_t count, uint32_t last) {
  values[count - 1] = last;
  for (size_t i = count - 1; i-- > 0;) values[i] = last -= values[i] + 1;
}

size_t intersect(const uint32_t* docs, size_t count, const uint32_t* other, size_t other_count,
                 uint32_t* out) {
  size_t kept = 0;
  for (size_t i = 0, at = 0; i < count; ++i) {
    while (at < other_count && other[at] < docs[i]) ++at;
    if (at == other_count) break;
    if (other[at] == docs[i]) out[kept++] = docs[i];
  }
  return kept;
}

size_t keep_by_bit(uint32_t* docs, size_t count, const uint64_t* bits, uint32_t base, bool wanted) {
  size_t kept = 0;
  for (size_t i = 0; i < count; ++i) {
    const uint32_t bit = docs[i] - base;
    docs[kept] = docs[i];
    kept += (bits[bit / 64] >> bit % 64 & 1) == uint64_t{wanted};
  }
  return kept;
}

void set_bits(const uint32_t* docs, size_t count, uint64_t* bits, uint32_t base) {
  for (size_t i = 0; i < count; ++i) {
    const uint32_t bit = docs[i] - base;
    bits[bit / 64] |= uint64_t{1} << bit % 64;
  }
}

size_t list_bits(const uint64_t* bits, size_t words, uint32_t base, uint32_t* out) {
  size_t count = 0;
  for (size_t i = 0; i < words; ++i, base += 64) {
    for (uint64_t word = bits[i]; word != 0; word &= word - 1) {
      out[count++] = base + std::countr_zero(word);
    }
  }
  return count;
}

size_t popcount(const uint64_t* bits, size_t words) {
  size_t count = 0;
  for (size_t i = 0; i < words; ++i) count += std::popcount(bits[i]);
  return count;
}

void or_bits(uint64_t* into, const uint64_t* bits, size_t words) {
  for (size_t i = 0; i < words; ++i) into[i] |= bits[i];
}

void and_bits(uint64_t* into, const uint64_t* bits, size_t words) {
  for (size_t i = 0; i < words; ++i) into[i] &= bits[i];
}

void and_not_bits(uint64_t* into, const uint64_t* bits, size_t words) {
  for (size_t i = 0; i < words; ++i) into[i] &= ~bits[i];
}

const uint8_t* skip_lists(const uint8_t* lists, const uint8_t* limit, size_t count) {
  for (; count > 0 && lists < limit; ++lists) count -= *lists / kListEnd;
  return std::min(lists, limit);
}

void locate_in_block(const uint32_t* block, size_t block_count, const uint8_t* lists,
                     const uint8_t* limit, const uint32_t* docs, size_t count,
                     const uint8_t** out) {
  for (size_t i = 0, at = 0; i < count; ++i) {
    const size_t from = at;
    while (at < block_count && block[at] < docs[i]) ++at;
    out[i] = lists = skip_lists(lists, limit, at - from);
  }
}

void locate_in_bitmap(const uint64_t* bits, const uint32_t* stripes, const uint8_t* lists,
                      const uint8_t* limit, const uint32_t* docs, size_t count,
                      const uint8_t** out) {
  for (size_t i = 0; i < count; ++i) {
    const uint32_t stripe = docs[i] / kStripeDocs;
    const bool continues = i > 0 && docs[i - 1] / kStripeDocs == stripe && docs[i - 1] < docs[i];
    const uint32_t from = continues ? docs[i - 1] : stripe * kStripeDocs;
    const uint8_t* start =
        continues ? out[i - 1] : lists + std::min<size_t>(stripes[stripe], limit - lists);
    out[i] = skip_lists(start, limit, count_between(bits, from, docs[i]));
  }
}

bool has_phrase(const PhraseWord* words, size_t word_count, size_t index) {
  std::array<PositionReader, kMaxShortPhrase> readers;
  for (size_t w = 0; w < word_count; ++w) {
    readers[w] = {words[w].lists[index], words[w].limit};
    if (!readers[w].next()) return false;
  }
  // Each word in turn catches up with `start`; one that overshoots moves it.
  uint64_t start = 0;
  for (size_t w = 0, agreed = 0; agreed < word_count; w = w + 1 == word_count ? 0 : w + 1) {
    while (readers[w].position() < start + w) {
      if (!readers[w].next()) return false;
    }
    agreed = readers[w].position() == start + w ? agreed + 1 : 1;
    start = readers[w].position() - w;
  }
  return true;
}

size_t keep_phrases(uint32_t* docs, size_t count, const PhraseWord* words, size_t word_count) {
  size_t kept = 0;
  for (size_t i = 0; i < count; ++i) {
    if (has_phrase(words, word_count, i)) docs[kept++] = docs[i];
  }
  return kept;
}

} // namespace rockchuck::simd::scalar
