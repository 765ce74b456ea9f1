// What one handle keeps from one write to the next. All that changes the index is in its Session.
#pragma once

#include "commit/bulk_memory.h"
#include "commit/tail.h"
#include "storage/role.h"
#include "storage/view.h"

namespace rockchuck::commit {

class Writer {
public:
  class Session;

  explicit Writer(storage::Store& store)
      : store_(store), role_(store.locks(), store.control().writer), view_(store),
        timeout_(store.options().lock_timeout) {}

  // From now on no session waits longer than this. No other thread may be using the writer.
  void limit_waiting(std::chrono::milliseconds most) { timeout_ = std::min(timeout_, most); }
  BulkMemory& bulk_memory() { return bulk_memory_; }

private:
  storage::Store& store_;
  storage::Role role_;
  storage::View view_;
  std::chrono::milliseconds timeout_;
  BulkMemory bulk_memory_;

  // Set while the view holds commits that may never be published. A view only moves forward, so a
  // session that finds this set starts the view afresh. It is cleared without the role.
  std::atomic<bool> view_is_ahead_ = false;
  // These, like the view, belong to the holder of the role.
  std::optional<Tail> tail_;
  os::Clock::time_point path_last_asked_;
  os::Clock::time_point path_last_checked_;
};

} // namespace rockchuck::commit
