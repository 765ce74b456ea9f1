// Byte views and unaligned little-endian access. Every format is little-endian, as is every
// supported processor.
#pragma once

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

inline std::string_view text_of(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

template <class T> Bytes object_bytes(const T& value) {
  static_assert(std::is_trivially_copyable_v<T>);
  return {reinterpret_cast<const uint8_t*>(&value), sizeof value};
}

template <class T> constexpr T divide_up(T value, std::type_identity_t<T> unit) {
  return (value + unit - 1) / unit;
}

template <class T> constexpr T round_up(T value, std::type_identity_t<T> unit) {
  return divide_up(value, unit) * unit;
}

} // namespace rockchuck
