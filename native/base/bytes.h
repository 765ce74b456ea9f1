// Byte views and unaligned little-endian access. Every format is little-endian, as is every
// supported processor.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

namespace rockchuck {

static_assert(std::endian::native == std::endian::little);

using Bytes = std::span<const uint8_t>;

// Readable bytes that follow every buffer given to a vector kernel, so that it needs no tail loop.
inline constexpr size_t kPadding = 64;

template <class T> T load(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T> void store(void* to, const T& value) {
  std::memcpy(to, &value, sizeof value);
}

inline Bytes bytes_of(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}

template <class T> Bytes bytes_of(std::span<const T> values) {
  return {reinterpret_cast<const uint8_t*>(values.data()), values.size_bytes()};
}

inline std::string_view text_of(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

template <class T> Bytes object_bytes(const T& value) {
  static_assert(std::is_trivially_copyable_v<T>);
  return {reinterpret_cast<const uint8_t*>(&value), sizeof value};
}

// The first eight bytes, with zeros for those that it lacks. Padding follows the text.
inline uint64_t load_head(std::string_view text) {
  if (text.empty()) return 0;
  return load<uint64_t>(text.data()) & ~uint64_t{0} >> (64 - 8 * std::min<size_t>(text.size(), 8));
}

// Padding follows both sides. Short copies, which most terms need, then take no call or loop.
inline void copy_padded(Bytes from, uint8_t* to) {
  constexpr size_t kShort = 32;
  if (from.size() > kShort) {
    std::memcpy(to, from.data(), from.size());
  } else if (from.data() != nullptr) {
    std::memcpy(to, from.data(), kShort);
  }
}

// How many bytes both begin with. Padding follows both.
inline size_t common_prefix(Bytes a, Bytes b) {
  const size_t shorter = std::min(a.size(), b.size());
  for (size_t at = 0; at < shorter; at += 8) {
    if (const uint64_t differ = load<uint64_t>(&a[at]) ^ load<uint64_t>(&b[at])) {
      return std::min(shorter, at + static_cast<size_t>(std::countr_zero(differ)) / 8);
    }
  }
  return shorter;
}

template <class T> constexpr T divide_up(T value, std::type_identity_t<T> unit) {
  return (value + unit - 1) / unit;
}

template <class T> constexpr T round_up(T value, std::type_identity_t<T> unit) {
  return divide_up(value, unit) * unit;
}

} // namespace rockchuck
