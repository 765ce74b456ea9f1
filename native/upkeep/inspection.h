// Whole-index work that only reads, and so runs beside any writer. The view must be pinned.
#pragma once

#include "storage/view.h"

namespace rockchuck::upkeep {

// Reads every file afresh. CORRUPT names the first that is damaged.
void verify(storage::View& view, Task& task);

// Writes the view's state to a directory that holds no index. It becomes one only at the very end.
void back_up(storage::View& view, const std::string& path, Task& task);

struct Usage {
  uint64_t bytes;
  uint32_t handles;
};

Usage measure_usage(const storage::Store& store);

} // namespace rockchuck::upkeep
