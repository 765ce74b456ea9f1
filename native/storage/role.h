// A role that one thread of one handle has at a time: writing, or maintenance.
//
// Taking it is one compare-and-swap of the taker's token into shared memory, with no system call.
// Only a thread that finds it taken asks the kernel whether that token's owner still lives, and it
// takes over only from a dead one.
#pragma once

#include "storage/backoff.h"
#include "storage/lock_file.h"

namespace rockchuck::storage {

class Role {
public:
  // Holding the role. It may end on another thread than it began on.
  class Guard {
  public:
    Guard() = default;
    explicit Guard(std::atomic<uint64_t>& holder) : holder_(&holder) {}
    Guard(Guard&& other) noexcept : holder_(std::exchange(other.holder_, nullptr)) {}
    Guard& operator=(Guard&&) = delete;
    ~Guard() { end(); }

    void end() {
      if (holder_ != nullptr) std::exchange(holder_, nullptr)->store(0, std::memory_order_release);
    }

    explicit operator bool() const { return holder_ != nullptr; }

  private:
    std::atomic<uint64_t>* holder_ = nullptr;
  };

  Role(const LockFile& locks, std::atomic<uint64_t>& holder) : locks_(locks), holder_(holder) {}

  // False if it is taken.
  Guard try_take();
  // Waits in a line that all processes share, so there is one for the writers only.
  Guard take_in_line(Backoff& wait, std::string_view path);

private:
  void take_token();

  const LockFile& locks_;
  std::atomic<uint64_t>& holder_;
  // Taken at first need, so that a handle that only reads has none.
  std::atomic<uint64_t> token_ = 0;
  std::mutex token_mutex_;
  os::ByteLock alive_;
};

} // namespace rockchuck::storage
