// A read-write lock in memory that processes share.
//
// There are only try calls: glibc's timed ones can spin for ever once a process has been killed
// inside an unlock.
#pragma once

#include <cstring>
#include <pthread.h>

namespace rockchuck::os {

class SharedRwlock {
public:
  // Nobody else may be using it. Whatever a dead process left is forgotten.
  void reset() {
    std::memset(&lock_, 0, sizeof lock_);
    pthread_rwlockattr_t attributes;
    pthread_rwlockattr_init(&attributes);
    pthread_rwlockattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_rwlock_init(&lock_, &attributes);
    pthread_rwlockattr_destroy(&attributes);
  }
  bool try_read() { return pthread_rwlock_tryrdlock(&lock_) == 0; }
  bool try_write() { return pthread_rwlock_trywrlock(&lock_) == 0; }
  void unlock() { pthread_rwlock_unlock(&lock_); }

private:
  pthread_rwlock_t lock_;
};

// Locks of different C libraries or processors do not exclude each other, even at one size.
inline constexpr const char* kLockAbi =
#if defined(__APPLE__)
    "darwin"
#elif defined(__GLIBC__)
    "glibc"
#else
    "musl"
#endif
#if defined(__aarch64__)
    "-arm64";
#elif defined(__x86_64__)
    "-x64";
#else
    "-other";
#endif

} // namespace rockchuck::os
