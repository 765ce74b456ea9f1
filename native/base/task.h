// How long work reports its progress and learns that it should stop.
#pragma once

#include <atomic>
#include <functional>

#include "base/error.h"

namespace rockchuck {

// `cancel` may be called from any thread; the rest belongs to the thread that does the work.
class Task {
public:
  using Listener = std::function<void(uint64_t done, uint64_t total)>;

  Task() = default;
  explicit Task(Listener listener) : listener_(std::move(listener)) {}

  void cancel() { cancelled_ = true; }
  void check() const {
    if (cancelled_.load(std::memory_order_relaxed)) fail(Code::aborted, "The work was cancelled.");
  }

  void expect(uint64_t units) { total_ += units; }
  void advance(uint64_t units) {
    check();
    done_ = std::min(done_ + units, total_);
    if (listener_ && done_ > reported_ + total_ / 100) listener_(reported_ = done_, total_);
  }
  void finish() {
    total_ = std::max<uint64_t>(total_, 1);
    if (listener_ && reported_ < total_) listener_(total_, total_);
  }

private:
  std::atomic<bool> cancelled_ = false;
  Listener listener_;
  uint64_t done_ = 0;
  uint64_t reported_ = 0;
  uint64_t total_ = 0;
};

} // namespace rockchuck
