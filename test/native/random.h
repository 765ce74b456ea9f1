// Seeded choices that are the same with every standard library.
#pragma once

#include <random>

namespace rockchuck::test {

class Random {
public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  uint64_t bits() { return engine_(); }
  uint64_t below(uint64_t end) { return engine_() % end; }
  bool one_in(uint64_t odds) { return below(odds) == 0; }
  // Of at most `width` bits, with each width as likely as any other.
  uint64_t up_to_width(unsigned width) {
    const uint64_t chosen = below(width + 1);
    return chosen == 0 ? 0 : engine_() >> (64 - chosen);
  }
  template <class Items> const auto& among(const Items& items) {
    return *std::next(items.begin(), static_cast<ptrdiff_t>(below(items.size())));
  }

private:
  std::mt19937_64 engine_;
};

} // namespace rockchuck::test
