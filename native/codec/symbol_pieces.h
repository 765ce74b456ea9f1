// How text is cut into the pieces that may become symbols. Training and encoding must cut alike;
// decoding does not depend on it. kPadding readable bytes follow every input.
//
// A piece is a word with the spaces, digits and punctuation before it. One that is not a symbol is
// split in two, and so on down to single bytes, which always are.
#pragma once

#include <algorithm>
#include <array>

#include "base/bytes.h"

namespace rockchuck::codec {

inline constexpr uint32_t kMaxSymbolBytes = 12;
// Text is cut this much at a time, so that work lists have a fixed size and stay in the cache.
inline constexpr size_t kWindowBytes = 2048;

// A piece by value, padded with zeros.
struct Piece {
  uint64_t head;
  uint64_t tail; // four more bytes, then the length

  static constexpr Piece of_byte(uint64_t byte) { return {byte, uint64_t{1} << 32}; }
  // One that is too long to be a symbol keeps its true length, and so equals no symbol.
  static Piece at(const uint8_t* bytes, size_t length);

  const uint8_t* bytes() const { return object_bytes(*this).data(); }
  uint32_t length() const { return static_cast<uint32_t>(tail >> 32); }

  // Best in its high bits.
  constexpr uint64_t hash() const { return (head + std::rotl(tail, 7)) * 0x9e37'79b9'7f4a'7c15; }

  // Without a branch, as the answer is hard to predict.
  bool operator==(const Piece& other) const {
    return ((head ^ other.head) | (tail ^ other.tail)) == 0;
  }
};

inline Piece Piece::at(const uint8_t* bytes, size_t length) {
  // By the low four bits of the length: a longer piece may keep any of its bytes.
  static constexpr auto kMasks = [] {
    std::array<Piece, 16> masks{};
    for (size_t size = 1; size <= kMaxSymbolBytes; ++size) {
      masks[size] = masks[size - 1];
      (size <= 8 ? masks[size].head : masks[size].tail) |= uint64_t{0xff} << (size - 1) % 8 * 8;
    }
    return masks;
  }();
  const Piece& mask = kMasks[length % kMasks.size()];
  return {load<uint64_t>(bytes) & mask.head,
          (load<uint64_t>(bytes + 8) & mask.tail) | length << 32};
}

// A piece by its place in a window.
struct Cut {
  uint32_t begin;
  uint32_t length;
};

// Flags are the high bits of the eight bytes of a word.
inline constexpr uint64_t kEachByte = 0x0101'0101'0101'0101;
inline constexpr uint64_t kFlagBits = 0x80 * kEachByte;
inline constexpr uint64_t kLastFlag = uint64_t{1} << 63;

// Any byte that is not ASCII counts as a letter.
inline uint64_t flag_letters(uint64_t bytes) {
  const uint64_t lowered = (bytes & ~kFlagBits) | 0x20 * kEachByte;
  const uint64_t from_a = lowered + (0x80 - 'a') * kEachByte;
  const uint64_t past_z = lowered + (0x7f - 'z') * kEachByte;
  return ((from_a ^ past_z) | bytes) & kFlagBits;
}

// The flags of 64 bytes, one bit each.
template <class Flag> uint64_t gather_flags(const uint8_t* bytes, Flag flag) {
  uint64_t bits = 0;
  for (unsigned i = 0; i < 64; i += 8) {
    bits |= (flag(load<uint64_t>(bytes + i)) * 0x0002'0408'1020'4081 >> 56) << i;
  }
  return bits;
}

// Cuts a window of 1 to kWindowBytes bytes into pieces. Returns how many.
inline size_t cut_window(Bytes window, Cut* cuts) {
  size_t count = 0;
  size_t begin = 0;
  const auto cut_at = [&](size_t end) {
    cuts[count++] = {static_cast<uint32_t>(begin), static_cast<uint32_t>(end - begin)};
    begin = end;
  };
  uint64_t carry = 0;
  for (size_t block = 0; block < window.size(); block += 64) {
    const uint8_t* const bytes = window.data() + block;
    uint64_t seen = 0;
    const uint64_t letters = gather_flags(bytes, [&seen](uint64_t word) {
      seen |= word;
      return flag_letters(word);
    });
    uint64_t starts = ~letters & (letters << 1 | carry);
    carry = letters >> 63;
    // Scripts without spaces take three bytes a character, and each of those begins a piece.
    if ((seen & kFlagBits) != 0) {
      starts |= gather_flags(
          bytes, [](uint64_t word) { return word & word << 1 & word << 2 & kFlagBits; });
      if (block == 0) starts &= ~uint64_t{1};
    }
    starts &= ~uint64_t{0} >> (64 - std::min<size_t>(window.size() - block, 64));
    for (; starts != 0; starts &= starts - 1) {
      cut_at(block + static_cast<size_t>(std::countr_zero(starts)));
    }
  }
  cut_at(window.size());
  return count;
}

// The length of the first part of a piece of two bytes or more: up to its word, which keeps one
// space, or else half, but if possible not half of a character.
inline uint32_t split_point(const uint8_t* bytes, uint32_t length) {
  const auto word =
      static_cast<uint32_t>(std::countr_zero(flag_letters(load<uint64_t>(bytes)) | kLastFlag)) / 8;
  const uint32_t before_word = word - (bytes[word - (word != 0)] == ' ');
  uint32_t half = (length + 1) / 2;
  half -= (half > 1) & ((bytes[half] & 0xc0) == 0x80);
  const uint32_t has_lead = (before_word != 0) & (word < length);
  return half ^ ((half ^ before_word) & (0 - has_lead));
}

} // namespace rockchuck::codec
