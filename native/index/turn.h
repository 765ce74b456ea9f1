// A role that one thread of one handle has at a time: writing, or maintenance.
#pragma once

#include "index/lock_file.h"
#include "index/patience.h"

namespace rockchuck::index {

class Role {
public:
  // Holding the role. It may end on another thread than it began on.
  class Turn {
  public:
    Turn() = default;
    Turn(Turn&& other) noexcept
        : role_(std::exchange(other.role_, nullptr)), lock_(std::move(other.lock_)) {}
    Turn& operator=(Turn&&) = delete;
    ~Turn();

    explicit operator bool() const { return static_cast<bool>(lock_); }

  private:
    friend Role;
    Role* role_ = nullptr;
    os::ByteLock lock_;
  };

  Role(const LockFile& locks, LockByte byte) : locks_(locks), byte_(byte) {}

  // False if it is taken.
  Turn try_take();
  // Waits in a line that all processes share, so there is one for the writers only.
  Turn take_in_line(std::chrono::milliseconds timeout, const Task* task, std::string_view path);

private:
  const LockFile& locks_;
  LockByte byte_;
  // A byte lock does not exclude the threads of one handle.
  std::atomic<bool> taken_ = false;
};

} // namespace rockchuck::index
