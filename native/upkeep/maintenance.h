// Sealing, merging, reclaiming and the syncing of relaxed commits. They happen on background
// threads of whichever writing handle gets to them, and read only what no longer changes.
#pragma once

#include <set>

#include "commit/session.h"
#include "storage/reader.h"
#include "upkeep/merge_policy.h"
#include "upkeep/reclaimer.h"

namespace rockchuck::upkeep {

class Maintenance {
public:
  Maintenance(storage::Store& store, commit::Writer& writer);
  ~Maintenance() { stop(); }

  // Schedules the merges that the last writer may have left undone when it closed.
  void after_opening(const storage::Manifest& manifest);
  // To be called after each session that may have committed, outside it. If merging is far behind,
  // it merges too.
  void after_writing();
  // Leaves as few segments as can be, and no file with deleted text.
  void compact(Task& task);
  // Finishes what is quick, and syncs. The last handle that may write also seals the tail, so a
  // closed index is all sealed files and opens without replaying anything. Never throws.
  void close();
  // Only ends the background work.
  void stop();

private:
  void tick();
  void run_in_background();
  void help_if_far_behind();
  void sync_tail();

  // These need the maintainer's role.
  bool step(MergeGoal goal, Task& task, uint64_t first_new_file = UINT64_MAX);
  bool set_aside_damaged(std::span<const storage::SegmentEntry> inputs, const Error& error);
  storage::Reader& reader();

  storage::Store& store_;
  commit::Writer& writer_;
  storage::Role role_;
  Reclaimer reclaimer_;
  std::optional<storage::Reader> reader_;
  std::set<uint64_t> damaged_; // file numbers

  std::atomic<bool> has_written_ = false;
  std::atomic<uint64_t> generation_seen_ = 0;
  std::atomic<bool> at_rest_ = false;
  storage::CommitPoint last_tick_{};
  os::Clock::time_point retry_after_;
  Task background_task_;
  os::Worker ticker_;
  os::Worker background_;
};

} // namespace rockchuck::upkeep
