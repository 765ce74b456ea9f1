// Waiting for a lock by trying it again and again, which is the only kind of wait that no kill can
// leave stuck.
#pragma once

#include "base/task.h"
#include "os/worker.h"

namespace rockchuck::storage {

class Backoff {
public:
  static constexpr std::chrono::microseconds kLongestPause{800};

  // `task`, if given, may cancel the wait.
  explicit Backoff(std::chrono::milliseconds timeout, const Task* task = nullptr)
      : timeout_(timeout), task_(task) {}

  bool may_wait() const { return timeout_.count() > 0; }
  // The time counts from the first pause, so work that never waits never reads the clock.
  os::Clock::time_point start() const {
    if (!start_) start_ = os::Clock::now();
    return *start_;
  }

  bool is_over() const {
    const os::Clock::time_point since = start();
    return os::Clock::now() - since >= timeout_;
  }

  // How long to sleep: a little, and longer as time goes on. Once the time is up, fails with BUSY:
  // `holder` says what another handle is doing to `path`.
  std::chrono::microseconds next_pause(std::string_view holder, std::string_view path) const {
    using namespace std::chrono_literals;
    if (task_ != nullptr) task_->check();
    const os::Clock::time_point since = start();
    const auto waited = std::chrono::ceil<std::chrono::microseconds>(os::Clock::now() - since);
    if (waited >= timeout_) {
      fail(Code::busy, "Another handle has been " + std::string(holder) + " " + std::string(path) +
                           " for " + std::to_string(timeout_.count()) +
                           " ms. Try again, raise lockTimeoutMs, or look for a stopped process.");
    }
    return std::clamp(waited / 8, 20us, kLongestPause);
  }
  void pause(std::string_view holder, std::string_view path) const {
    std::this_thread::sleep_for(next_pause(holder, path));
  }

private:
  mutable std::optional<os::Clock::time_point> start_;
  std::chrono::milliseconds timeout_;
  const Task* task_;
};

} // namespace rockchuck::storage
