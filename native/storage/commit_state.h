// The commit protocol's shared state, in the lock file. Every change to it is a named transition of
// this class, and a process may be killed between any two of its stores.
//
// A commit is staged in the live segment, where readers ignore it; then logged; then, if durable,
// synced; and then published by one store. Only a commit's own writer publishes it.
//
//   The tail is   How to tell                       What the next writer does
//   clean         logged = published                Appends.
//   queued        logged > published, and the       Appends behind them, or waits until they are
//                 oldest such commit is claimed     published. This is how flushes are shared.
//   abandoned     logged > published, and it is     Seals what is published. The commits behind
//                 not: its writer died or gave up   it are dropped, and their writers start again.
//   torn          staging began and did not end,    Waits for any queue, and never appends: it
//                 or this is a recovered log        seals, and starts a new log.
//   unsound       a sync of it failed, or a commit  The same.
//                 was withdrawn
//   swapping      a swap began and did not end      Publishes the new manifest, if it is on disk.
//
// A claim is a byte lock (LockFile::claim_commit), so the kernel ends it when its writer dies.
#pragma once

#include <atomic>

#include "codec/file_header.h"
#include "os/signal.h"

namespace rockchuck::storage {

// One state of the index, which readers take with one load.
struct CommitPoint {
  uint64_t commits : 24; // in the tail
  uint64_t generation : 40;

  uint64_t number() const { return std::bit_cast<uint64_t>(*this); }
  bool operator==(const CommitPoint&) const = default;
  std::strong_ordering operator<=>(const CommitPoint& other) const {
    return number() <=> other.number();
  }
};

// An offset in one log, with a tag that fits only that offset in that log. It is one word, so that
// neither a race nor a power cut can tear it.
class LogMark {
public:
  // 0 unless it is a mark in this log.
  uint64_t offset(const codec::FileIdentity& log) const { return offset_in(word_.load(), log); }
  void set(const codec::FileIdentity& log, uint64_t offset) {
    word_.store(encode(log, offset), std::memory_order_release);
  }
  // Both do nothing once another log has taken the mark.
  void raise(const codec::FileIdentity& log, uint64_t offset) { move(log, offset, true); }
  void lower(const codec::FileIdentity& log, uint64_t offset) { move(log, offset, false); }

private:
  static uint64_t encode(const codec::FileIdentity& log, uint64_t offset) {
    return uint64_t{log.salt(offset)} << 32 | offset;
  }
  static uint64_t offset_in(uint64_t word, const codec::FileIdentity& log) {
    return word == encode(log, word & UINT32_MAX) ? word & UINT32_MAX : 0;
  }
  void move(const codec::FileIdentity& log, uint64_t offset, bool upwards);

  std::atomic<uint64_t> word_;
};

// What recovery may rely on about a log, after any crash.
struct LogBounds {
  static constexpr uint64_t kNoLimit = UINT32_MAX;

  uint64_t synced = 0;       // a bad record before this is damage, not a torn tail
  uint64_t limit = kNoLimit; // commits from here on were withdrawn, and must not appear
};

class CommitState {
public:
  using Log = codec::FileIdentity;
  // This much of its beginning is part of the format, and outlasts the handles.
  static constexpr size_t kLastingBytes = 2 * sizeof(LogMark);

  CommitPoint published() const { return published_.load(); }
  CommitPoint logged() const { return std::max(logged_.load(), published()); }
  // Both are 0 unless the log is the tail.
  uint64_t written(const Log& log) const { return written_.offset(log); }
  uint64_t synced(const Log& log) const { return synced_.offset(log); }
  LogBounds bounds(const Log& log) const;
  // False if the tail is torn or unsound.
  bool may_append(const Log& log) const { return !is_staging_ && is_sound(log); }
  bool is_sound(const Log& log) const;
  bool is_swapping() const { return is_swapping_; }
  // Raised whenever a state is published.
  os::Signal& signal() { return signal_; }

  // For the first handle. A recovered tail counts as torn: a broken record may follow its last.
  void recover(CommitPoint point);
  void recover_tail(const Log& log, uint64_t end);

  // For the holder of the writer's role.
  void begin_staging();
  void end_staging(const Log& log, uint64_t end, CommitPoint point);
  void begin_swap();
  // Gives the point of the manifest that is now on disk, if that is a new one.
  void end_swap(std::optional<CommitPoint> point);
  // Only after the swap that lists it: until then the marks describe the old log.
  void start_log(const Log& log, uint64_t first_record);

  // For the writer of a logged commit. It may publish once all before it are published.
  void publish(CommitPoint point);
  // The commit at this offset will never be published. The lock file must be synced next.
  void withdraw(const Log& log, uint64_t offset) { withdrawn_.lower(log, offset); }

  // For whoever syncs a log. After a failed sync Linux forgets that the pages are not on disk, so a
  // later one proves nothing: `record_sync` is then false, and records nothing.
  [[nodiscard]] bool record_sync(const Log& log, uint64_t end);
  void record_failed_sync(const Log& log);

private:
  LogMark synced_;
  LogMark withdrawn_;
  std::atomic<CommitPoint> published_;
  os::Signal signal_;

  // Readers never look at these, so they have a cache line of their own.
  alignas(128) std::atomic<CommitPoint> logged_;
  LogMark written_;
  std::atomic<uint64_t> failed_log_; // the newest whose sync failed
  std::atomic<bool> is_staging_;
  std::atomic<bool> is_swapping_;
};

} // namespace rockchuck::storage
