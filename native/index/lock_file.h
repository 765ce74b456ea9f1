// The lock file: the memory that all handles share, and the byte locks that show who is alive.
//
// It holds nothing that the index needs. The first handle to open the index fills it in afresh.
#pragma once

#include <mutex>

#include "codec/file_header.h"
#include "index/failure_record.h"
#include "os/byte_lock.h"
#include "os/mapping.h"
#include "os/shared_rwlock.h"
#include "os/signal.h"

namespace rockchuck::index {

// One committed state of the index, which readers take with one load.
struct Published {
  uint64_t commits : 24; // in the tail
  uint64_t generation : 40;

  bool operator==(const Published&) const = default;
  std::strong_ordering operator<=>(const Published& other) const {
    return std::bit_cast<uint64_t>(*this) <=> std::bit_cast<uint64_t>(other);
  }
};

// An offset in the tail's log, with a tag that fits only that offset in that log. One word, so that
// neither a race nor a power cut can tear it.
class LogMark {
public:
  // 0 unless it is a mark in this log.
  uint64_t offset(const codec::FileIdentity& log) const { return offset_in(word_.load(), log); }
  void set(const codec::FileIdentity& log, uint64_t offset) {
    word_.store(encode(log, offset), std::memory_order_release);
  }
  // Does nothing once another log has taken the mark.
  void raise(const codec::FileIdentity& log, uint64_t offset);

private:
  static uint64_t encode(const codec::FileIdentity& log, uint64_t offset) {
    return uint64_t{log.salt(offset)} << 32 | offset;
  }
  static uint64_t offset_in(uint64_t word, const codec::FileIdentity& log) {
    return word == encode(log, word & UINT32_MAX) ? word & UINT32_MAX : 0;
  }

  std::atomic<uint64_t> word_;
};

struct Control {
  codec::FileHeader header;
  // Set only after a sync, so it still holds after any crash, and recovery can tell damage from a
  // torn tail even in the last commit.
  LogMark synced;
  std::array<char, 32> abi;
  FailureRecord last_failure; // outlasts the handles

  alignas(128) std::atomic<Published> published;
  std::atomic<uint64_t> flips; // its low bit is the side that readers lock
  std::atomic<uint32_t> slots; // that the file has room for
  os::Signal commit;

  // The tokens of the handles that have these roles, or 0.
  alignas(128) std::atomic<uint64_t> writer;
  std::atomic<uint64_t> maintainer;
  std::atomic<uint64_t> last_token;
  std::atomic<uint64_t> next_file;
  LogMark written;
  // Both are set while the writer is at work, so if it finds one set, the last writer did not
  // finish.
  std::atomic<bool> swapping;
  std::atomic<bool> tail_in_doubt;
  std::atomic<uint64_t> failed_log; // the newest whose sync failed
  // Commits up to this are whole in the log. It is ahead of `published` while their writers wait
  // for a flush that they left to the next.
  std::atomic<Published> handed_over;
  os::Signal vacancy; // of the writer's role, for those who would share a flush
  // The writer that has waited longest, in microseconds of the monotonic clock.
  std::atomic<int64_t> waiting_since;
  std::atomic<int64_t> heartbeat;

  bool is_published(Published state) const { return published.load() >= state; }
  void note_failed_sync(uint64_t log) {
    for (uint64_t known = failed_log; known < log;) failed_log.compare_exchange_weak(known, log);
  }
};

// Each reading thread has one, and read-locks one side while it reads.
struct alignas(128) Slot {
  std::array<os::SharedRwlock, 2> sides;
};

enum class LockByte : uint8_t {
  open,     // while opening or destroying; shared by those that join an open index
  alive,    // shared by every open handle
  writable, // shared by every handle that may write
  growth    // while making room for more slots
};

class LockFile {
public:
  static constexpr uint32_t kMaxSlots = 16384;

  // Each slot has these bytes of its own.
  enum class SlotByte : uint8_t {
    own,
    gate,  // while its locks are being reset or tried by another
    handle // if it is a handle's first, so that handles can be counted
  };

  explicit LockFile(const os::Directory& directory);

  os::ByteLock try_lock(LockByte byte,
                        os::ByteLock::Mode mode = os::ByteLock::Mode::exclusive) const {
    return {file_, static_cast<uint8_t>(byte), mode};
  }
  bool held_elsewhere(LockByte byte) const {
    return os::ByteLock::held_elsewhere(file_, static_cast<uint8_t>(byte));
  }
  bool is_removed() const { return file_.links() == 0; }
  // False once the directory is removed or renamed, or a link on the way to it is changed.
  bool is_at_its_path() const { return file_.is_at_its_path(); }
  const os::File& file() const { return file_; }

  // These need LockByte::open. Only the first handle resets, and it first learns what it can from
  // what was there; the others join.
  bool belonged_to_an_index() const;
  uint64_t synced_before(const codec::FileIdentity& log) const;
  void reset(uint64_t index);
  void join(uint64_t index);

  Control& control() const { return *reinterpret_cast<Control*>(mapping_.bytes().data()); }
  Slot& slot(uint32_t number) const { return reinterpret_cast<Slot*>(&control() + 1)[number]; }

  // Returns a slot that nobody else has, with fresh locks. It stays claimed while `own` is held.
  uint32_t claim_slot(os::ByteLock& own);
  void release_slot(uint32_t number, os::ByteLock& own);
  os::ByteLock mark_as_handle(uint32_t number) const {
    return {file_, byte_of(number, SlotByte::handle)};
  }
  // These see this handle's own slots too.
  bool is_held(uint32_t number, SlotByte byte) const {
    return os::ByteLock::held_elsewhere(probe_, byte_of(number, byte));
  }
  os::ByteLock try_gate(uint32_t number) const { return {probe_, byte_of(number, SlotByte::gate)}; }

  // A token is never given twice, and its byte is held for as long as its owner lives.
  os::ByteLock hold_token(uint64_t token) const { return {file_, kFirstTokenByte + token}; }
  bool is_alive(uint64_t token) const {
    return os::ByteLock::held_elsewhere(probe_, kFirstTokenByte + token);
  }

private:
  static constexpr uint64_t kFirstTokenByte = uint64_t{1} << 20;

  static uint64_t byte_of(uint32_t slot, SlotByte byte) {
    return 16 + uint64_t{slot} * 4 + static_cast<uint8_t>(byte);
  }
  void map();
  void grow(uint32_t slots);

  // A mapping would keep its descriptor's locks alive, and a descriptor does not see its own locks.
  // So locks are held through the first, and the second is mapped and looks on.
  os::File file_;
  os::File probe_;
  os::Mapping mapping_;
  std::mutex claims_mutex_;
  std::vector<bool> claimed_;
};

} // namespace rockchuck::index
