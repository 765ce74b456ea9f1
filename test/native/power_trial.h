// Works on an index on a simulated disk, and notes at every sync point what the disk holds and
// which states a power cut there may leave. Afterwards it opens images of those cuts.
//
// The seed decides the work and the images, but not how background threads interleave with it.
#pragma once

#include "contents.h"
#include "scratch.h"
#include "simulated_disk.h"

namespace rockchuck::test {

// Over all trials so far.
struct PowerTally {
  size_t cuts = 0;
  size_t images = 0;
  size_t with_frozen_log = 0;
  size_t that_lost_commits = 0;
};

class PowerTrial {
public:
  static inline PowerTally tally;

  PowerTrial(uint64_t seed, Durability durability);

  SimulatedDisk& disk() { return *disk_; }
  // From here on, steps may fail with IO. The trial then finds out what happened, and goes on.
  void expect_faults() { expects_faults_ = true; }
  // Leaves the cuts so far unchecked.
  void forget_cuts();

  void open();
  void open_survivor() { survivor_.emplace(disk_->survivor_path(), durability_); }
  void close();
  void kill();
  void commit();
  // Does nothing about a failure.
  void commit_regardless();
  void commit_group(size_t writes);
  // The survivor commits, and the client logs a commit of its own during that flush.
  void commit_behind_survivor();
  void commit_heavy(size_t documents);
  void commit_thinning();
  void compact();
  void reindex();
  void wait_for_merge_of_deletions();
  void wait_for_seals();

  // Closes the index, and checks this many images of each cut. The first also has the power cut
  // while it recovers, once in `recovery_odds`.
  void check(size_t images, uint64_t recovery_odds = 0);
  // Instead: cuts the power to the destination of a backup.
  void check_backup(size_t images);

private:
  struct Cut {
    DiskState state;
    std::string moment;
    size_t oldest; // in the history
    size_t newest;
  };

  // Adds the next state to the history, before it is asked for.
  template <class Change> auto plan(Change change);
  template <class Work> void attempt(Work work);
  void commit_together(const std::vector<Write>& writes);
  void acknowledge(size_t state);
  void catch_up();
  void carry_on_after_fault();
  void wait_for_stat(size_t position, uint64_t most);
  size_t find_state(const Contents& contents, size_t oldest, size_t newest) const;
  size_t check_image(const std::string& path, const Cut& cut);
  void check_recovery(const Image& image, const Cut& cut);
  SimulatedDisk::Listener recorder(std::vector<Cut>& cuts);

  uint64_t seed_;
  Random random_;
  Durability durability_;
  Scratch scratch_;
  bool expects_faults_ = false;

  // Every state that was asked for, in order, and places in that list.
  std::vector<Contents> history_{1};
  size_t latest_ = 0;       // that the next write builds on
  size_t acknowledged_ = 0; // that no kill may take away
  std::atomic<size_t> durable_ = 0;
  std::atomic<size_t> asked_ = 0;

  std::vector<Cut> cuts_;
  std::optional<SimulatedDisk> disk_;
  std::optional<Client> survivor_;
  std::optional<Client> client_;
};

} // namespace rockchuck::test
