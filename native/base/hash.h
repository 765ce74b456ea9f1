// A fast seeded hash for tables and tags. Not cryptographic.
#pragma once

#include <functional>
#include <unordered_map>

#include "base/bytes.h"

namespace rockchuck {

inline uint64_t mix(uint64_t seed, uint64_t value) {
  const auto product = static_cast<__uint128_t>(seed ^ value) * 0x9e3779b97f4a7c15U;
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

inline uint64_t hash_text(uint64_t seed, std::string_view text) {
  seed = mix(seed, text.size());
  for (; text.size() >= 8; text.remove_prefix(8)) seed = mix(seed, load<uint64_t>(text.data()));
  uint64_t rest = 0;
  for (const char byte : text) rest = rest << 8 | static_cast<uint8_t>(byte);
  return mix(seed, rest);
}

struct TextHash {
  using is_transparent = void;
  size_t operator()(std::string_view text) const { return std::hash<std::string_view>{}(text); }
};

// A map that is searched by string_view without a copy.
template <class T> using TextMap = std::unordered_map<std::string, T, TextHash, std::equal_to<>>;

} // namespace rockchuck
