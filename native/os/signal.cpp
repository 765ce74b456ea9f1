#include "os/signal.h"

#include <climits>
#include <ctime>

#ifdef __APPLE__
// Darwin's futex, on which its libc++ builds std::atomic::wait.
extern "C" int __ulock_wait(uint32_t operation, void* address, uint64_t value, uint32_t micros);
extern "C" int __ulock_wake(uint32_t operation, void* address, uint64_t value);
#else
#include <sys/syscall.h>
#include <unistd.h>
#endif

namespace rockchuck::os {
namespace {

#ifdef __APPLE__
constexpr uint32_t kCompareAndWaitShared = 3;
constexpr uint32_t kWakeAll = 0x100;
#else
constexpr int kFutexWait = 0;
constexpr int kFutexWake = 1;
#endif

} // namespace

void Signal::wait(uint32_t heard, std::chrono::microseconds timeout) {
#ifdef __APPLE__
  __ulock_wait(kCompareAndWaitShared, &word_, heard, static_cast<uint32_t>(timeout.count()));
#else
  const timespec span{timeout.count() / 1'000'000, timeout.count() % 1'000'000 * 1000};
  syscall(SYS_futex, &word_, kFutexWait, heard, &span, nullptr, 0);
#endif
}

void Signal::wake() {
  word_.fetch_add(1);
#ifdef __APPLE__
  __ulock_wake(kCompareAndWaitShared | kWakeAll, &word_, 0);
#else
  syscall(SYS_futex, &word_, kFutexWake, INT_MAX, nullptr, nullptr, 0);
#endif
}

} // namespace rockchuck::os
