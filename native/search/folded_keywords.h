// The folded text of the keywords that sorting has met in one segment, by their terms' handles.
// Reading a term from the dictionary and folding it takes ten times as long as finding it here.
#pragma once

#include <optional>
#include <vector>

#include "base/arena.h"
#include "base/hash.h"

namespace rockchuck::search {

class FoldedKeywords {
public:
  // What an entry takes beside its text.
  static constexpr size_t kEntryBytes = 48;

  // Padding follows the text, which lasts as long as this object.
  std::optional<std::string_view> find(uint64_t handle) const {
    if (slots_.empty()) return std::nullopt;
    const Slot& slot = slots_[place_of(handle)];
    return slot.handle == 0 ? std::nullopt : std::optional(std::string_view(slot.text, slot.size));
  }
  // For a handle that is not here yet.
  void add(uint64_t handle, std::string_view folded) {
    if (++size_ * 2 > slots_.size()) {
      const std::vector<Slot> old =
          std::exchange(slots_, std::vector<Slot>(std::bit_ceil(size_ * 2)));
      for (const Slot& slot : old) slots_[place_of(slot.handle)] = slot;
    }
    slots_[place_of(handle)] = {static_cast<uint32_t>(handle), static_cast<uint32_t>(folded.size()),
                                texts_.copy(folded).data()};
  }

private:
  struct Slot {
    uint32_t handle; // 0 if the slot is free
    uint32_t size;
    const char* text;
  };

  size_t place_of(uint64_t handle) const {
    const size_t mask = slots_.size() - 1;
    size_t place = mix(0, handle) & mask;
    while (slots_[place].handle != 0 && slots_[place].handle != handle) place = (place + 1) & mask;
    return place;
  }

  std::vector<Slot> slots_; // open-addressed
  size_t size_ = 0;
  Arena texts_;
};

} // namespace rockchuck::search
