// A read-write lock in memory that processes share.
//
// There are only try calls: glibc's timed ones can spin for ever once a process has been killed
// inside an unlock. Only one thread ever reads under a lock; others look whether it is inside.
#pragma once

#include <atomic>
#include <cstring>
#include <pthread.h>

namespace rockchuck::os {

class SharedRwlock {
public:
  // Nobody else may be using it. Whatever a dead process left is forgotten.
  void reset() {
    entered_ = false;
    std::memset(&lock_, 0, sizeof lock_);
    pthread_rwlockattr_t attributes;
    pthread_rwlockattr_init(&attributes);
    pthread_rwlockattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_rwlock_init(&lock_, &attributes);
    pthread_rwlockattr_destroy(&attributes);
  }
  // A full fence must follow, before whatever the lock protects is read.
  bool try_read() {
    if (pthread_rwlock_tryrdlock(&lock_) != 0) return false;
    entered_.store(true, std::memory_order_relaxed);
    return true;
  }
  void unlock() {
    entered_.store(false, std::memory_order_release);
    pthread_rwlock_unlock(&lock_);
  }

  // A process that dies in here leaves the lock taken for writing, which the reader can tell from
  // `try_read` and others from `is_entered`. A read lock that it left would fool both for ever.
  bool has_reader() {
    if (pthread_rwlock_trywrlock(&lock_) != 0) return is_entered();
    pthread_rwlock_unlock(&lock_);
    return false;
  }
  bool is_entered() const { return entered_.load(); }

private:
  pthread_rwlock_t lock_;
  std::atomic<bool> entered_;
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
