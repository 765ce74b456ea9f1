// One handle's hold on an index: its directory, its lock file, and the mappings that its threads
// share. Safe for any number of threads.
#pragma once

#include <map>

#include "sealed/sealed_segment.h"
#include "storage/backoff.h"
#include "storage/lock_file.h"
#include "storage/log_file.h"
#include "storage/manifest.h"
#include "storage/options.h"

namespace rockchuck::storage {

// The address space that a live segment's file can grow into.
inline constexpr size_t kLiveCapacity = size_t{512} << 20;

class Store {
public:
  // Opens or creates the index. The first handle also recovers it.
  Store(const std::string& path, Options options);

  // If so, this is the only handle, and no other can open until `finish_opening`.
  bool must_migrate() const {
    return opening_ && !options_.read_only && manifest_->format < codec::kFormat;
  }
  void finish_opening();

  const std::string& path() const { return directory_->path(); }
  const Options& options() const { return options_; }
  const os::Directory& directory() const { return *directory_; }
  LockFile& locks() const { return *locks_; }
  Control& control() const { return locks_->control(); }
  CommitState& commits() const { return control().commits; }
  codec::FileIdentity identity(codec::FileKind kind, uint64_t number) const {
    return {kind, index_, number};
  }
  uint64_t take_file_number() const { return control().next_file++; }

  // Null if that generation is no longer the published one.
  std::shared_ptr<const Manifest> manifest_at(uint64_t generation);
  std::shared_ptr<const Manifest> published_manifest();
  void remember(std::shared_ptr<const Manifest> manifest);

  // The caller must be reading a state that lists the entry.
  std::shared_ptr<const sealed::SealedSegment> sealed_segment(const SegmentEntry& entry);
  std::shared_ptr<const os::Mapping> live_memory(const SegmentEntry& entry);
  // Not shared, so every chunk is checked afresh.
  std::shared_ptr<const sealed::SealedSegment> open_sealed(const SegmentEntry& entry) const;

  // Null if the log is gone, which it may be once it is sealed.
  std::shared_ptr<LogFile> log_file(uint64_t number);
  // Puts what has been written to this log on disk, if it is still the tail.
  void sync_log(uint64_t number);

  // Runs work that has no caller to throw to. A failure is kept for `stats` and passed on to the
  // handle's listener. Returns whether the work was done.
  template <class Work> bool in_background(Work work) {
    const std::optional<Failure> failure = failure_of(work);
    if (failure) report(*failure);
    return !failure;
  }
  void report(const Failure& failure);

  // Gives up the right to write. True if no other handle has it.
  bool stop_writing();

private:
  bool lock_for_opening(const std::string& path);
  std::optional<Manifest> join(const Backoff& backoff);
  Manifest open_first();

  Options options_;
  std::optional<os::Directory> directory_;
  std::unique_ptr<LockFile> locks_;
  os::ByteLock opening_;
  os::ByteLock alive_;
  os::ByteLock writable_;
  uint64_t index_ = 0;

  std::atomic<uint32_t> reported_codes_ = 0; // a bit for each

  std::mutex mutex_;
  std::shared_ptr<const Manifest> manifest_;
  // By file numbers, which are never reused.
  std::map<uint64_t, std::weak_ptr<const sealed::SealedSegment>> sealed_;
  std::map<uint64_t, std::weak_ptr<const os::Mapping>> live_;
  std::map<uint64_t, std::weak_ptr<LogFile>> logs_;
};

bool exists(const std::string& path);
// Removes the index's own files. BUSY while it is open anywhere.
void destroy(const std::string& path);
void remove_files(const os::Directory& directory);

} // namespace rockchuck::storage
