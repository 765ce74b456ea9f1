// Stops a read that has run out of time, or has been cancelled.
//
// A Deadline holds for its thread while it lasts, so that every long loop can check it without
// being handed one. Without a Deadline a check is one test of a pointer. A check throws, so it may
// stand only where caches are consistent.
#pragma once

#include <chrono>
#include <optional>

#include "base/task.h"

namespace rockchuck {

class Deadline {
public:
  using Clock = std::chrono::steady_clock;

  // When work that begins now must end.
  struct Limit {
    // Without a finite `milliseconds` there is none.
    explicit Limit(double milliseconds);

    double milliseconds;
    std::optional<Clock::time_point> end;
  };

  // `task`, if given, may cancel the work.
  Deadline(const Limit& limit, const Task* task) : limit_(limit), task_(task) {
    if (limit.end || task != nullptr) current = this;
  }
  Deadline(const Deadline&) = delete;
  Deadline& operator=(const Deadline&) = delete;
  ~Deadline() { current = nullptr; }

  // For steps of a microsecond or more.
  static void check() {
    if (current != nullptr) [[unlikely]]
      current->check_now();
  }
  // For steps that are quicker than reading the clock.
  static void check_seldom() {
    if (current != nullptr && ++current->steps_ % 256 == 0) [[unlikely]]
      current->check_now();
  }

private:
  void check_now() const;

  static inline constinit thread_local Deadline* current = nullptr;

  Limit limit_;
  const Task* task_;
  uint32_t steps_ = 0;
};

} // namespace rockchuck
