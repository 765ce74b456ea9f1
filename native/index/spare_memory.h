// Private memory that bulk commits hand on to each other, since getting it afresh from the kernel
// is a seventh of their work. Maintenance lets go of it within a second. Safe for any thread.
#pragma once

#include <mutex>

#include "os/mapping.h"

namespace rockchuck::index {

class SpareMemory {
public:
  // Enough for a full segment of text that is all distinct tokens. Only what is touched takes
  // memory.
  static constexpr size_t kSize = size_t{320} << 20;

  // Not zeros.
  os::Mapping take() {
    const std::lock_guard lock(mutex_);
    if (mappings_.empty()) return os::Mapping(kSize);
    os::Mapping mapping = std::move(mappings_.back());
    mappings_.pop_back();
    return mapping;
  }
  void give_back(os::Mapping mapping) {
    const std::lock_guard lock(mutex_);
    mappings_.push_back(std::move(mapping));
  }
  void release() {
    const std::lock_guard lock(mutex_);
    mappings_.clear();
  }

private:
  std::mutex mutex_;
  std::vector<os::Mapping> mappings_;
};

} // namespace rockchuck::index
