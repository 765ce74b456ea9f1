#include "os/worker.h"

namespace rockchuck::os {

void Worker::run_within(Clock::duration delay) {
  const Clock::time_point due = Clock::now() + delay;
  {
    const std::lock_guard lock(mutex_);
    if (stopped_ || (requested_ && due_ <= due)) return;
    if (!thread_) thread_.emplace([this] { loop(); });
    due_ = due;
    requested_ = true;
  }
  changed_.notify_one();
}

void Worker::stop() {
  {
    const std::lock_guard lock(mutex_);
    stopped_ = true;
  }
  changed_.notify_one();
  thread_.reset();
}

void Worker::loop() {
  std::unique_lock lock(mutex_);
  while (!stopped_) {
    if (!requested_) {
      changed_.wait(lock);
    } else if (const Clock::time_point due = due_; Clock::now() < due) {
      changed_.wait_until(lock, due);
    } else {
      requested_ = false;
      lock.unlock();
      job_();
      lock.lock();
    }
  }
}

} // namespace rockchuck::os
