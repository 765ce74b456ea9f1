// Private memory that bulk commits hand on to each other, since getting it afresh from the kernel
// is a seventh of their work. Maintenance lets go of it once they stop. Safe for any thread.
#pragma once

#include <mutex>

#include "live/token_sorter.h"
#include "os/mapping.h"

namespace rockchuck::commit {

class BulkMemory {
public:
  // What one segment is built in. They still hold the last one.
  struct Buffers {
    os::Mapping arena;
    live::TokenSorter sorter;
  };

  // Enough for a full segment of keywords that are all distinct. Only what is touched takes memory.
  static constexpr size_t kSize = size_t{320} << 20;

  std::shared_ptr<Buffers> take() {
    const std::lock_guard lock(mutex_);
    if (unused_.empty()) return std::make_shared<Buffers>(Buffers{os::Mapping(kSize), {}});
    std::shared_ptr<Buffers> buffers = std::move(unused_.back());
    unused_.pop_back();
    return buffers;
  }
  void give_back(std::shared_ptr<Buffers> buffers) {
    const std::lock_guard lock(mutex_);
    unused_.push_back(std::move(buffers));
    was_used_ = true;
  }
  // False, and nothing is released, if some was given back since the last call.
  bool release_unused() {
    if (was_used_.exchange(false)) return false;
    release();
    return true;
  }
  void release() {
    const std::lock_guard lock(mutex_);
    unused_.clear();
  }

private:
  std::mutex mutex_;
  std::atomic<bool> was_used_ = false;
  std::vector<std::shared_ptr<Buffers>> unused_;
};

} // namespace rockchuck::commit
