// Wakes threads of any process that share its memory. Unlike a condition variable it holds no
// lock, so a process may die anywhere in it.
#pragma once

#include <atomic>
#include <chrono>

namespace rockchuck::os {

class Signal {
public:
  // Listen, then look at what is awaited, then wait.
  uint32_t listen() { return word_.fetch_or(kListening) | kListening; }
  // May return early. The timeout is from a microsecond to an hour.
  void wait(uint32_t heard, std::chrono::microseconds timeout);
  // No system call unless somebody listens.
  void raise() {
    if ((word_.load() & kListening) != 0) wake();
  }

private:
  static constexpr uint32_t kListening = 1;

  void wake();

  std::atomic<uint32_t> word_; // a count of wakings above the listening bit
};

} // namespace rockchuck::os
