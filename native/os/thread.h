// A thread with room for the deepest query. std::thread cannot choose its stack, which is only
// 128 KB on musl and 512 KB on macOS.
#pragma once

#include <functional>
#include <pthread.h>

namespace rockchuck::os {

class Thread {
public:
  // `work` must not throw.
  explicit Thread(std::function<void()> work);
  Thread(const Thread&) = delete;
  Thread& operator=(const Thread&) = delete;
  // Waits for it to end.
  ~Thread() { pthread_join(thread_, nullptr); }

private:
  std::function<void()> work_;
  pthread_t thread_{};
};

} // namespace rockchuck::os
