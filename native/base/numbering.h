// Gives each distinct key the next number, from 0. These tables are flat, so that a read that is
// stopped frees millions of entries at once.
#pragma once

#include <vector>

#include "base/arena.h"
#include "base/deadline.h"
#include "base/hash.h"

namespace rockchuck {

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

class TextNumbering {
public:
  size_t size() const { return texts_.size(); }
  // Padding follows the text, which lasts as long as this object.
  std::string_view text_of(uint32_t number) const { return texts_[number]; }

  uint32_t number_of(std::string_view text) {
    // Of two texts with one hash, the later takes the next that is free.
    for (uint64_t hash = hash_text(seed_, text);; ++hash) {
      const uint32_t number = hashes_.number_of(hash);
      if (number == texts_.size()) texts_.push_back(room_.copy(text));
      if (texts_[number] == text) return number;
    }
  }

private:
  uint64_t seed_ = reinterpret_cast<uintptr_t>(this); // unknown to whoever writes the texts
  Arena room_;
  Numbering hashes_;
  std::vector<std::string_view> texts_;
};

} // namespace rockchuck
