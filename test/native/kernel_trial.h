// What the kernel tests share: seeded inputs, and buffers that touch an unreadable page just past
// what kernels.h allows, so that a kernel which strays crashes the test.
#pragma once

#include <doctest/doctest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <random>
#include <vector>

#include "simd/kernels.h"

namespace rockchuck::simd {

using Values = std::vector<uint32_t>;
using Words = std::vector<uint64_t>;
using Text = std::vector<uint8_t>;

inline constexpr size_t kExact = 0;
inline constexpr auto kEveryValue = uint64_t{1} << 32;

class Dice {
public:
  explicit Dice(unsigned seed) : engine_(seed) {}
  uint64_t word() { return engine_(); }
  uint32_t below(uint64_t bound) { return static_cast<uint32_t>(word() % bound); }
  // Below 2^bits, with every order of magnitude equally likely.
  uint32_t scaled(unsigned bits) { return below(uint64_t{1} << below(bits + 1)); }

  template <class T> std::vector<T> noise(size_t count) {
    std::vector<T> values(count);
    for (T& value : values) value = static_cast<T>(word());
    return values;
  }
  Values ascending(size_t count, uint32_t first, uint32_t spread) {
    Values values(count);
    for (uint32_t& value : values) first = (value = first + below(spread)) + 1;
    return values;
  }
  Values sample(const Values& values) {
    const uint32_t one_in = 1 + scaled(9);
    return filter(values, [&](uint32_t) { return below(one_in) == 0; });
  }
  template <class Keep> static Values filter(Values values, Keep keep) {
    std::erase_if(values, [&](uint32_t value) { return !keep(value); });
    return values;
  }

private:
  std::mt19937_64 engine_;
};

// One round of a test: a version of the kernels, seeded dice, and memory between guard pages.
class Trial : public Dice {
public:
  Trial(const Kernels& version, unsigned round) : Dice(round), run(version), round(round) {}
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial() {
    for (const auto mapping : mappings_) munmap(mapping.data(), mapping.size());
  }

  // A copy with noise for padding. It ends at a guard page or, now and then, begins at one.
  template <class T> T* place(const std::vector<T>& values, size_t padding = kPadding) {
    const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
    const size_t size = values.size() * sizeof(T) + padding;
    const size_t usable = round_up(size, page);
    void* mapped = mmap(nullptr, usable + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
    REQUIRE(mapped != MAP_FAILED);
    uint8_t* at = mappings_.emplace_back(static_cast<uint8_t*>(mapped), usable + 2 * page).data();
    at += page;
    if (usable > 0) REQUIRE(mprotect(at, usable, PROT_READ | PROT_WRITE) == 0);
    if (below(4) != 0) at += usable - size;
    std::ranges::copy(noise<uint8_t>(padding), at + size - padding);
    std::ranges::copy(values, reinterpret_cast<T*>(at));
    return reinterpret_cast<T*>(at);
  }
  template <class T> T* room(size_t count, size_t padding = kPadding) {
    return place(noise<T>(count), padding);
  }

  const Kernels& run;
  const unsigned round;

private:
  std::vector<std::span<uint8_t>> mappings_;
};

// All versions get the same inputs, so agreeing with the model means agreeing with each other.
template <class Test> void for_each_trial(unsigned rounds, Test test) {
  for (const Kernels* version : available()) {
    for (unsigned round = 0; round < rounds; ++round) {
      INFO(std::string(version->name), " round ", round);
      Trial trial(*version, round);
      test(trial);
    }
  }
}

template <class T> std::vector<T> taken(const T* values, size_t count) {
  return {values, values + count};
}

} // namespace rockchuck::simd
