// A thread that runs one job whenever it is asked to. It starts at the first request.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "os/thread.h"

namespace rockchuck::os {

using Clock = std::chrono::steady_clock;

class Worker {
public:
  // The job must not throw.
  explicit Worker(std::function<void()> job) : job_(std::move(job)) {}
  ~Worker() { stop(); }

  // The job will start after this call, within `delay` or when its present run ends.
  void run_within(Clock::duration delay);
  // True from a request until the job starts.
  bool requested() const { return requested_.load(); }
  // Waits for a run in progress, and drops all requests from now on.
  void stop();

private:
  void loop();

  std::function<void()> job_;
  std::mutex mutex_;
  std::condition_variable changed_;
  Clock::time_point due_;
  std::atomic<bool> requested_ = false;
  bool stopped_ = false;
  std::optional<Thread> thread_;
};

} // namespace rockchuck::os
