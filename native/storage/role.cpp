#include "storage/role.h"

namespace rockchuck::storage {
namespace {

// Plain polling lets a busy writer starve the rest. So one that has waited this long says so, and
// younger ones stand back for as long as its heartbeat is fresh.
constexpr int64_t kLongWaitMicros = 1000;
constexpr int64_t kFreshHeartbeatMicros = 2000;

int64_t micros(os::Clock::time_point time) {
  return std::chrono::duration_cast<std::chrono::microseconds>(time.time_since_epoch()).count();
}

bool an_older_one_waits(Control& control, int64_t since) {
  int64_t beat = control.heartbeat.load();
  if (beat == 0) return false;
  const int64_t age = micros(os::Clock::now()) - beat;
  // A heartbeat from the future comes from another time namespace.
  if (age >= 0 && age < kFreshHeartbeatMicros) return control.waiting_since.load() < since;
  control.heartbeat.compare_exchange_strong(beat, 0);
  return false;
}

} // namespace

Role::Guard Role::try_take() {
  if (token_.load(std::memory_order_acquire) == 0) take_token();
  const uint64_t token = token_;
  uint64_t holder = 0;
  if (holder_.compare_exchange_strong(holder, token)) return Guard(holder_);
  if (holder == token || locks_.is_alive(holder)) return {};
  return holder_.compare_exchange_strong(holder, token) ? Guard(holder_) : Guard();
}

void Role::take_token() {
  const std::lock_guard lock(token_mutex_);
  while (!alive_) {
    const uint64_t token = ++locks_.control().last_token;
    alive_ = locks_.hold_token(token);
    if (alive_) token_ = token;
  }
}

Role::Guard Role::take_in_line(Backoff& wait, std::string_view path) {
  Control& control = locks_.control();
  // One that may not wait does not stand back either, or it would be refused a free lock.
  if (!wait.may_wait() || !an_older_one_waits(control, INT64_MAX)) {
    if (Guard guard = try_take()) return guard;
  }
  for (;;) {
    wait.pause("writing to", path);
    const int64_t since = micros(wait.start());
    if (an_older_one_waits(control, since)) continue;
    if (Guard guard = try_take()) {
      if (control.waiting_since.load() == since) control.heartbeat = 0;
      return guard;
    }
    if (const int64_t now = micros(os::Clock::now()); now - since > kLongWaitMicros) {
      control.waiting_since = since;
      control.heartbeat = now;
    }
  }
}

} // namespace rockchuck::storage
