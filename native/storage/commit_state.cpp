#include "storage/commit_state.h"

#include <cassert>

namespace rockchuck::storage {

void LogMark::move(const codec::FileIdentity& log, uint64_t offset, bool upwards) {
  for (uint64_t word = word_.load();;) {
    const uint64_t now = offset_in(word, log);
    if (now == 0 || (upwards ? now >= offset : now <= offset)) return;
    if (word_.compare_exchange_weak(word, encode(log, offset))) return;
  }
}

LogBounds CommitState::bounds(const Log& log) const {
  const uint64_t withdrawn = withdrawn_.offset(log);
  const uint64_t limit = withdrawn == 0 ? LogBounds::kNoLimit : withdrawn;
  return {std::min(synced(log), limit), limit};
}

bool CommitState::is_sound(const Log& log) const {
  return failed_log_ != log.number && written(log) != 0 &&
         withdrawn_.offset(log) == LogBounds::kNoLimit;
}

void CommitState::recover(CommitPoint point) {
  assert(published() == CommitPoint{});
  published_ = point;
}

void CommitState::recover_tail(const Log& log, uint64_t end) {
  synced_.set(log, end);
  assert(!may_append(log));
}

void CommitState::begin_staging() {
  assert(!is_swapping_);
  is_staging_ = true;
}

void CommitState::end_staging(const Log& log, uint64_t end, CommitPoint point) {
  assert(is_staging_ && end > written(log));
  assert(point > logged() && point.generation == published().generation);
  written_.set(log, end);
  logged_.store(point, std::memory_order_release);
  is_staging_.store(false, std::memory_order_release);
}

void CommitState::begin_swap() {
  assert(!is_swapping_);
  is_swapping_ = true;
}

void CommitState::end_swap(std::optional<CommitPoint> point) {
  assert(is_swapping_);
  if (point) {
    assert(point->generation == published().generation + 1U);
    published_ = *point;
    signal_.raise();
  }
  is_swapping_ = false;
}

void CommitState::start_log(const Log& log, uint64_t first_record) {
  assert(published().commits == 0 && logged() == published());
  is_staging_ = false;
  withdrawn_.set(log, LogBounds::kNoLimit);
  synced_.set(log, first_record);
  written_.set(log, first_record);
}

void CommitState::publish(CommitPoint point) {
  assert(point.generation == published().generation && published() < point && point <= logged());
  published_ = point;
  signal_.raise();
}

bool CommitState::record_sync(const Log& log, uint64_t end) {
  if (failed_log_ == log.number) return false;
  synced_.raise(log, end);
  return true;
}

void CommitState::record_failed_sync(const Log& log) {
  for (uint64_t known = failed_log_; known < log.number;) {
    if (failed_log_.compare_exchange_weak(known, log.number)) return;
  }
}

} // namespace rockchuck::storage
