// Lets durable writers, in any processes, share one flush.
//
// A writer that expects another logs its commits, hands them over and gives up the role. The last
// in line flushes and publishes for all. What was handed over is never dropped, for the next commit
// may build on it. A writer that is alone hands nothing over.
#pragma once

#include "index/store.h"
#include "os/worker.h"

namespace rockchuck::index {

class SharedFlush {
public:
  explicit SharedFlush(Store& store) : store_(store) {}

  // For the holder of the writer's role, once it has staged: true if it should hand over, or else
  // it calls `flush`.
  bool leave_to_next(Callback<void()> flush);

  // Returns once a state that was handed over is published. The next writer may be slow, stopped or
  // dead, so after a moment this flushes the log itself. It needs no role.
  void await(Published state, uint64_t log) const;
  // The same, if it can, for whatever was handed over under this manifest. Its writer may have
  // died, and a program that starts again must find that commit before it decides what to write.
  void await_pending(const Manifest& manifest) const;

private:
  Store& store_;
  os::Clock::time_point company_until_;
};

} // namespace rockchuck::index
