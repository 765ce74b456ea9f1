// Where one term stands in one document: the first position, then each gap less one.
//
// Bytes carry seven bits; the high bit marks the last byte of a list. Lists therefore need no
// length, are skipped by counting high bits, and are copied unchanged by seals and merges.
//   0..111    the value itself
//   112..126  with one more byte: 112 + ((first - 112) << 7 | second)
//   127       with four more bytes, lowest seven bits first
#pragma once

#include "base/bytes.h"

namespace rockchuck {

inline constexpr uint8_t kListEnd = 0x80;
inline constexpr uint32_t kTwoByteGap = 112;
inline constexpr uint32_t kFiveByteMarker = 127;
inline constexpr uint32_t kFiveByteGap = kTwoByteGap + ((kFiveByteMarker - kTwoByteGap) << 7);
inline constexpr size_t kMaxGapBytes = 5;

inline uint32_t gap_size(uint32_t gap) {
  if (gap < kTwoByteGap) return 1;
  return gap < kFiveByteGap ? 2 : kMaxGapBytes;
}

// Writes a value below 2^28 as the last of a list, and returns the bytes written. To go on with the
// list, take the end mark off.
inline uint32_t put_last_gap(uint8_t* out, uint32_t gap) {
  if (gap < kTwoByteGap) {
    out[0] = static_cast<uint8_t>(gap | kListEnd);
    return 1;
  }
  if (gap < kFiveByteGap) {
    out[0] = static_cast<uint8_t>(kTwoByteGap + ((gap - kTwoByteGap) >> 7));
    out[1] = static_cast<uint8_t>((gap - kTwoByteGap) | kListEnd);
    return 2;
  }
  out[0] = kFiveByteMarker;
  for (size_t i = 1; i < kMaxGapBytes; ++i, gap >>= 7) out[i] = gap & 0x7f;
  out[kMaxGapBytes - 1] |= kListEnd;
  return kMaxGapBytes;
}

// Reads one list. `limit` bounds damaged input, and is followed by kPadding readable bytes.
class PositionReader {
public:
  PositionReader() = default;
  PositionReader(const uint8_t* list, const uint8_t* limit) : at_(list), limit_(limit) {}

  // Moves to the next position; false after the last.
  bool next() {
    if (at_ >= limit_) return false;
    uint32_t gap = *at_++ & 0x7f;
    if (gap == kFiveByteMarker) {
      gap = 0;
      for (unsigned shift = 0; shift < 28; shift += 7) gap |= (*at_++ & 0x7fU) << shift;
    } else if (gap >= kTwoByteGap) {
      gap = kTwoByteGap + ((gap - kTwoByteGap) << 7 | (*at_++ & 0x7fU));
    }
    if ((at_[-1] & kListEnd) != 0) limit_ = at_;
    position_ += gap + 1;
    return true;
  }
  uint32_t position() const { return position_; }
  // Where the next list begins, once `next` has been false.
  const uint8_t* end() const { return at_; }

private:
  const uint8_t* at_ = nullptr;
  const uint8_t* limit_ = nullptr;
  uint32_t position_ = UINT32_MAX;
};

} // namespace rockchuck
