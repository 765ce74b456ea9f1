// The last failure of background work, in the lock file, so that any process can show it.
//
// It takes no lock. A reader that meets a half-written record, or two writers at once, find the
// checksum wrong, and the work's next failure puts that right.
#pragma once

#include <array>
#include <atomic>
#include <optional>

#include "base/error.h"

namespace rockchuck::storage {

class FailureRecord {
public:
  struct Entry {
    Failure failure;
    uint64_t epoch_ms;
  };

  // A long message is cut short.
  void set(const Failure& failure);
  void clear() { words_[0] = 0; }
  std::optional<Entry> get() const;

private:
  static constexpr size_t kWords = 128;

  std::array<std::atomic<uint64_t>, kWords> words_;
};

} // namespace rockchuck::storage
