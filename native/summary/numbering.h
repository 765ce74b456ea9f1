// Gives each distinct 64-bit key the next number, from 0.
#pragma once

#include <vector>

#include "base/deadline.h"
#include "base/hash.h"

namespace rockchuck::summary {

class Numbering {
public:
  size_t size() const { return keys_.size(); }
  uint64_t key_of(uint32_t number) const { return keys_[number]; }

  uint32_t number_of(uint64_t key) {
    Slot& slot = slot_of(key);
    return slot.number != kFree ? slot.number : add(key, slot);
  }

private:
  static constexpr uint32_t kFree = UINT32_MAX;

  struct Slot {
    uint64_t key = 0;
    uint32_t number = kFree;
  };

  Slot& slot_of(uint64_t key) {
    const size_t mask = slots_.size() - 1;
    size_t place = mix(0, key) & mask;
    while (slots_[place].key != key && slots_[place].number != kFree) place = (place + 1) & mask;
    return slots_[place];
  }

  [[gnu::noinline]] uint32_t add(uint64_t key, Slot& slot) {
    const auto number = static_cast<uint32_t>(keys_.size());
    slot = {key, number};
    keys_.push_back(key);
    if (keys_.size() * 3 < slots_.size()) return number;
    slots_.assign(slots_.size() * 2, {});
    for (uint32_t each = 0; each <= number; ++each) {
      Deadline::check_seldom();
      slot_of(keys_[each]) = {keys_[each], each};
    }
    return number;
  }

  std::vector<Slot> slots_{256}; // open-addressed
  std::vector<uint64_t> keys_;
};

} // namespace rockchuck::summary
