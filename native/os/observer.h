// The seam for fault injection: every file and lock operation is announced here first.
#pragma once

#include <atomic>

#include "base/bytes.h"

namespace rockchuck::os {

enum class Call : uint8_t {
  open,
  create,
  read,
  write,
  reserve,
  truncate,
  sync,
  map,
  rename,
  remove,
  sync_directory,
  lock,
  unlock
};

struct Event {
  Call call;
  std::string_view path;
  uint64_t offset = 0;       // of a write or a lock; the new size for reserve and truncate
  Bytes bytes{};             // of a write
  std::string_view target{}; // of a rename
};

// Called on the thread that makes the call. Returns 0 to let it go on, or an errno to fail it.
using Observer = int (*)(const Event&);

// Only tests set it.
inline std::atomic<Observer> observer = nullptr;

} // namespace rockchuck::os
