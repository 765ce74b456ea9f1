// One code point to and from WTF-8. Neither function touches a byte outside the character.
#pragma once

#include "base/bytes.h"

namespace rockchuck::text {

inline constexpr char32_t kReplacement = 0xfffd;
inline constexpr char32_t kFirstAstral = 0x10000;
inline constexpr size_t kMaxCodePointBytes = 4;

constexpr bool is_continuation(uint8_t byte) {
  return (byte & 0xc0) == 0x80;
}

// Reads the character at `at`, which is before `end`, and moves past it. A byte that begins no
// character is read alone, as U+FFFD.
inline char32_t read_code_point(const uint8_t*& at, const uint8_t* end) {
  const char32_t lead = *at++;
  if (lead < 0x80) return lead;
  if (lead < 0xc2 || at == end || !is_continuation(at[0])) return kReplacement;
  char32_t code = (lead & 0x1f) << 6 | (at[0] & 0x3fU);
  if (lead < 0xe0) {
    at += 1;
    return code;
  }
  if (end - at < 2 || !is_continuation(at[1])) return kReplacement;
  code = code << 6 | (at[1] & 0x3fU);
  if (lead < 0xf0) {
    if (code < 0x800) return kReplacement;
    at += 2;
    return code;
  }
  if (end - at < 3 || !is_continuation(at[2])) return kReplacement;
  code = (code & 0xffff) << 6 | (at[2] & 0x3fU);
  if (code < kFirstAstral || code > 0x10ffff) return kReplacement;
  at += 3;
  return code;
}

// Returns the address after the character.
inline uint8_t* write_code_point(uint8_t* out, char32_t code) {
  const auto put = [&out](char32_t byte) { *out++ = static_cast<uint8_t>(byte); };
  if (code < 0x80) {
    put(code);
    return out;
  }
  if (code < 0x800) {
    put(0xc0 | code >> 6);
  } else if (code < kFirstAstral) {
    put(0xe0 | code >> 12);
    put(0x80 | (code >> 6 & 0x3f));
  } else {
    put(0xf0 | code >> 18);
    put(0x80 | (code >> 12 & 0x3f));
    put(0x80 | (code >> 6 & 0x3f));
  }
  put(0x80 | (code & 0x3f));
  return out;
}

} // namespace rockchuck::text
