// The lock file: the memory that all handles share, and the byte locks that show who is alive.
//
// The first handle to open the index fills it in afresh. All that it keeps is the marks in the log,
// which let recovery tell damage from a torn tail, and the last failure of background work.
#pragma once

#include <mutex>

#include "codec/file_header.h"
#include "os/byte_lock.h"
#include "os/mapping.h"
#include "os/shared_rwlock.h"
#include "storage/commit_state.h"
#include "storage/failure_record.h"

namespace rockchuck::storage {

struct Control {
  codec::FileHeader header;
  LogMark synced_in_format_1; // where that format kept the mark that `commits` now begins with
  std::array<char, 32> abi;

  CommitState commits;
  FailureRecord last_failure; // outlasts the handles

  alignas(128) std::atomic<uint64_t> flips; // its low bit is the side that readers lock
  std::atomic<uint32_t> slots;              // that the file has room for

  // The tokens of the handles that have these roles, or 0.
  alignas(128) std::atomic<uint64_t> writer;
  std::atomic<uint64_t> maintainer;
  std::atomic<uint64_t> last_token;
  std::atomic<uint64_t> next_file;
  // The writer that has waited longest, in microseconds of the monotonic clock.
  std::atomic<int64_t> waiting_since;
  std::atomic<int64_t> heartbeat;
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
  LogBounds bounds_left_for(const codec::FileIdentity& log) const;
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

  // The writer of a durable commit holds a claim from before it logs until it publishes or gives
  // up. `base` is the point that the commit builds on.
  os::ByteLock claim_commit(CommitPoint base) const { return {file_, byte_of(base)}; }
  bool is_claimed(CommitPoint base) const {
    return os::ByteLock::held_elsewhere(probe_, byte_of(base));
  }

private:
  static constexpr uint64_t kFirstTokenByte = uint64_t{1} << 20;
  static constexpr uint64_t kFirstClaimByte = uint64_t{1} << 61;

  static uint64_t byte_of(CommitPoint base) {
    return kFirstClaimByte + base.number() % kFirstClaimByte;
  }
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

} // namespace rockchuck::storage
