// Waiting for a lock by trying it again and again, which is the only kind of wait that no kill can
// leave stuck.
#pragma once

#include "base/task.h"
#include "os/worker.h"

namespace rockchuck::index {

class Patience {
public:
  // `task`, if given, may cancel the wait.
  explicit Patience(std::chrono::milliseconds timeout, const Task* task = nullptr)
      : timeout_(timeout), task_(task) {}

  os::Clock::time_point start() const { return start_; }

  // How long to sleep: a little, and longer as time goes on. Once the time is up, fails with BUSY:
  // `holder` says what another handle is doing to `path`.
  std::chrono::microseconds next_pause(std::string_view holder, std::string_view path) const {
    using namespace std::chrono_literals;
    if (task_ != nullptr) task_->check();
    const auto waited = std::chrono::ceil<std::chrono::microseconds>(os::Clock::now() - start_);
    if (waited >= timeout_) {
      fail(Code::busy, "Another handle has been " + std::string(holder) + " " + std::string(path) +
                           " for " + std::to_string(timeout_.count()) +
                           " ms. Try again, raise lockTimeoutMs, or look for a stopped process.");
    }
    return std::clamp(waited / 8, 20us, 800us);
  }
  void pause(std::string_view holder, std::string_view path) const {
    std::this_thread::sleep_for(next_pause(holder, path));
  }

private:
  os::Clock::time_point start_ = os::Clock::now();
  std::chrono::milliseconds timeout_;
  const Task* task_;
};

} // namespace rockchuck::index
