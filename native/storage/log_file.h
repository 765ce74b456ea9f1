// One handle's descriptor of a log, and the one place where a log is synced. Safe for any thread,
// with or without the writer's role.
#pragma once

#include <mutex>

#include "os/file.h"
#include "storage/commit_state.h"

namespace rockchuck::storage {

// Makes a range of a file dirty again, so that the next sync writes it even if an earlier sync
// failed.
void write_again(const os::File& file, uint64_t begin, uint64_t end);

class LogFile {
public:
  LogFile(os::File file, const codec::FileIdentity& identity, CommitState& state)
      : file_(std::move(file)), identity_(identity), state_(state),
        written_at_opening_(state.written(identity)) {}

  const os::File& file() const { return file_; }
  const codec::FileIdentity& identity() const { return identity_; }

  // Returns once the log is on disk up to `end`, or up to all that is written. A flush takes in
  // whatever others have written too. A log that is no longer the tail needs none.
  void sync(uint64_t end = UINT64_MAX);

private:
  os::File file_;
  codec::FileIdentity identity_;
  CommitState& state_;
  // Linux reports a failed write-back to each descriptor that was open at the time, and only once.
  // So threads take turns with this one, and it cannot vouch for what was written before it opened.
  std::mutex mutex_;
  uint64_t written_at_opening_;
};

} // namespace rockchuck::storage
