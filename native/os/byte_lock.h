// Locks on single bytes of a file, which the kernel releases when their holder dies.
//
// They belong to the open file, not to a thread or a process id: two Files exclude each other even
// in one process, and two threads that share one File do not. Nothing here waits.
#pragma once

#include "os/file.h"

namespace rockchuck::os {

class ByteLock {
public:
  enum class Mode : uint8_t { exclusive, shared };

  ByteLock() = default;
  // False if another File holds it. `file` must outlive the lock.
  ByteLock(const File& file, uint64_t byte, Mode mode = Mode::exclusive);
  ByteLock(ByteLock&& other) noexcept { *this = std::move(other); }
  ByteLock& operator=(ByteLock&& other) noexcept {
    std::swap(file_, other.file_);
    std::swap(byte_, other.byte_);
    return *this;
  }
  ~ByteLock();

  explicit operator bool() const { return file_ != nullptr; }

  // Locks held through `file` itself are not seen.
  static bool held_elsewhere(const File& file, uint64_t byte);

private:
  const File* file_ = nullptr;
  uint64_t byte_ = 0;
};

} // namespace rockchuck::os
