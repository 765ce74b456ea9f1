#include "text/utf16.h"

#include <array>

#include "simd/kernels.h"
#include "text/wtf8.h"

namespace rockchuck::text {
namespace {

constexpr char32_t kHighSurrogate = 0xd800;
constexpr char32_t kLowSurrogate = 0xdc00;
constexpr char32_t kSurrogateBits = 0x3ff;

// Room is made for this many units at a time, so that a long ASCII text does not reserve triple.
constexpr size_t kUnitsAtOnce = 16384;
constexpr size_t kMaxBytesPerUnit = 3;

bool is_surrogate(char32_t unit, char32_t half) {
  return (unit & ~kSurrogateBits) == half;
}

// Whether ASCII lasts long enough here to be worth a kernel call, unlike a space in Russian.
bool begins_ascii_run(const char16_t* at, const char16_t* end) {
  return end - at >= 4 && (load<uint64_t>(at) & 0xff80'ff80'ff80'ff80) == 0;
}

} // namespace

void append_wtf8(std::u16string_view units, Buffer& out) {
  const char16_t* at = units.data();
  const char16_t* const end = at + units.size();
  while (at < end) {
    const size_t count = std::min(static_cast<size_t>(end - at), kUnitsAtOnce);
    const char16_t* const stop = at + count;
    // One more unit, for a pair that straddles `stop`.
    uint8_t* to = out.room((count + 1) * kMaxBytesPerUnit);
    while (at < stop) {
      if (begins_ascii_run(at, stop)) {
        const size_t copied = simd::kernels.narrow_ascii(at, static_cast<size_t>(stop - at), to);
        at += copied;
        to += copied;
        continue;
      }
      char32_t code = *at++;
      if (is_surrogate(code, kHighSurrogate) && at < end && is_surrogate(*at, kLowSurrogate)) {
        code = kFirstAstral + ((code & kSurrogateBits) << 10 | (char32_t{*at++} & kSurrogateBits));
      }
      to = write_code_point(to, code);
    }
    out.resize(static_cast<size_t>(to - out.data()));
  }
}

void append_utf16(std::string_view text, Array<char16_t>& out) {
  constexpr ptrdiff_t kRun = sizeof(uint64_t);
  const uint8_t* at = bytes_of(text).data();
  const uint8_t* const end = at + text.size();
  char16_t* to = out.room(text.size());
  while (at < end) {
    if (end - at >= kRun && (load<uint64_t>(at) & 0x8080'8080'8080'8080) == 0) {
      const auto run = load<std::array<uint8_t, kRun>>(at);
      to = std::copy(run.begin(), run.end(), to);
      at += kRun;
      continue;
    }
    char32_t code = read_code_point(at, end);
    if (code >= kFirstAstral) {
      *to++ = static_cast<char16_t>(kHighSurrogate | (code - kFirstAstral) >> 10);
      code = kLowSurrogate | (code & kSurrogateBits);
    }
    *to++ = static_cast<char16_t>(code);
  }
  out.resize(static_cast<size_t>(to - out.data()));
}

size_t utf16_length(std::string_view text) {
  size_t units = 0;
  for (const uint8_t byte : bytes_of(text)) {
    units += (is_continuation(byte) ? 0U : 1U) + (byte >= 0xf0 ? 1U : 0U);
  }
  return units;
}

} // namespace rockchuck::text
