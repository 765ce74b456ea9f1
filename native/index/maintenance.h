// Sealing, merging, reclaiming and the syncing of relaxed commits. They happen on background
// threads of whichever writing handle gets to them, and read only what no longer changes.
#pragma once

#include <set>

#include "index/merge_policy.h"
#include "index/reader.h"
#include "index/reclaimer.h"
#include "index/writer.h"

namespace rockchuck::index {

class Maintenance {
public:
  Maintenance(Store& store, Writer& writer);
  ~Maintenance() { stop(); }

  // Whoever wrote last may have closed before it merged.
  void after_opening(const Manifest& manifest);
  // To be called after each session that may have committed, outside it. It may lend a hand.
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

  // These need the maintenance turn.
  bool step(MergeGoal goal, Task& task, uint64_t first_new_file = UINT64_MAX);
  bool set_aside_damaged(std::span<const SegmentEntry> inputs, const Error& error);
  Reader& reader();

  Store& store_;
  Writer& writer_;
  Role role_;
  Reclaimer reclaimer_;
  std::optional<Reader> reader_;
  std::set<uint64_t> damaged_; // file numbers

  std::atomic<bool> has_written_ = false;
  std::atomic<uint64_t> generation_seen_ = 0;
  std::atomic<bool> at_rest_ = false;
  Published last_tick_{};
  os::Clock::time_point retry_after_;
  Task background_task_;
  os::Worker ticker_;
  os::Worker background_;
};

} // namespace rockchuck::index
