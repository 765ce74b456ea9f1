// Power cuts at every sync point. ROCKCHUCK_POWER_ROUNDS=N makes it the long pass, which tries
// every place for a kill or a failed sync rather than a sample, more images of each cut, and N
// seeds from ROCKCHUCK_POWER_SEED on.
#include <doctest/doctest.h>

#include "power_trial.h"

using namespace rockchuck;
using namespace rockchuck::test;

namespace {

uint64_t setting(const char* name, uint64_t otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoull(text) : otherwise;
}

bool is_long() {
  return setting("ROCKCHUCK_POWER_ROUNDS", 0) > 0;
}

size_t images() {
  return is_long() ? 6 : 2;
}

// Calls run(seed, durability), and reports what it checked.
template <class Run> PowerTally for_each_round(Run run) {
  PowerTrial::tally = {};
  const uint64_t first = setting("ROCKCHUCK_POWER_SEED", 1);
  for (uint64_t seed = first; seed < first + setting("ROCKCHUCK_POWER_ROUNDS", 1); ++seed) {
    for (const Durability durability : {Durability::full, Durability::relaxed}) {
      INFO("round ", seed, ", relaxed: ", durability == Durability::relaxed);
      run(seed, durability);
    }
  }
  const PowerTally& tally = PowerTrial::tally;
  if (is_long()) MESSAGE(tally.cuts, " cuts, ", tally.images, " images");
  return tally;
}

template <class Script> PowerTally for_each_trial(Script script) {
  return for_each_round([&](uint64_t seed, Durability durability) {
    PowerTrial trial(seed, durability);
    script(trial);
  });
}

void commit_several(PowerTrial& trial, size_t commits) {
  for (size_t i = 0; i < commits; ++i) trial.commit();
}

// Runs the script with a fault at place 1, 2 and so on, until it ends before reaching the place.
// The short pass takes every `stride`th.
template <class Script> void for_each_fault(size_t stride, Script script) {
  for_each_round([&](uint64_t seed, Durability durability) {
    const size_t step = is_long() ? 1 : stride;
    for (size_t place = 1 + static_cast<size_t>(durability) % step;; place += step) {
      INFO("fault at ", place);
      PowerTrial trial(seed * 1000 + place, durability);
      trial.expect_faults();
      script(trial, place);
      if (trial.disk().has_fault_to_come()) {
        CHECK(place > step);
        return;
      }
      trial.check(is_long() ? 3 : 1);
    }
  });
}

void write_and_compact(PowerTrial& trial) {
  commit_several(trial, 3);
  trial.compact();
  trial.commit_thinning();
  trial.close();
}

void write_in_a_queue(PowerTrial& trial) {
  trial.disk().slow_down_log_syncs();
  for (int i = 0; i < 3; ++i) trial.commit_behind_survivor();
  trial.close();
}

void make_a_segment(PowerTrial& trial) {
  commit_several(trial, 10);
  trial.close();
  trial.forget_cuts();
}

} // namespace

TEST_SUITE_BEGIN("power");

TEST_CASE("a cut during creation, commits and close") {
  const PowerTally tally = for_each_trial([](PowerTrial& trial) {
    commit_several(trial, 8);
    trial.commit_group(6);
    trial.close();
    commit_several(trial, 3);
    trial.check(images() * 2);
  });
  CHECK(tally.that_lost_commits > 0);
}

TEST_CASE("a cut during log rotation, sealing and a bulk commit") {
  const PowerTally tally = for_each_trial([](PowerTrial& trial) {
    make_a_segment(trial);
    trial.commit_heavy(30);
    trial.commit_heavy(30);
    trial.commit();
    trial.wait_for_seals();
    trial.commit_heavy(70);
    trial.commit();
    trial.check(images());
  });
  CHECK(tally.with_frozen_log > 0);
}

TEST_CASE("a cut during a merge that takes in the tail's deletions and labels") {
  for_each_trial([](PowerTrial& trial) {
    make_a_segment(trial);
    trial.commit_thinning();
    trial.wait_for_merge_of_deletions();
    commit_several(trial, 2);
    trial.check(images() * 2);
  });
}

TEST_CASE("a cut during compaction") {
  for_each_trial([](PowerTrial& trial) {
    for (int i = 0; i < 3; ++i) make_a_segment(trial);
    write_and_compact(trial);
    trial.check(images());
  });
}

TEST_CASE("a cut during a reindex") {
  for_each_trial([](PowerTrial& trial) {
    make_a_segment(trial);
    commit_several(trial, 3);
    trial.reindex();
    commit_several(trial, 2);
    trial.check(images() * 2);
  });
}

TEST_CASE("a cut during a backup") {
  for_each_trial([](PowerTrial& trial) {
    make_a_segment(trial);
    commit_several(trial, 4);
    trial.check_backup(6);
  });
}

TEST_CASE("a cut during the recovery from a cut") {
  for_each_trial([](PowerTrial& trial) {
    commit_several(trial, 4);
    trial.commit_group(4);
    trial.compact();
    trial.check(1, is_long() ? 1 : 2);
  });
}

TEST_CASE("a kill during creation, and then a cut") {
  for_each_fault(1, [](PowerTrial& trial, size_t place) {
    trial.disk().kill_at_change_number(place);
    trial.open();
    if (trial.disk().has_fault_to_come()) return;
    trial.disk().report("after opening");
    trial.commit();
    trial.kill();
  });
}

TEST_CASE("a kill, and then a cut") {
  for_each_fault(5, [](PowerTrial& trial, size_t place) {
    make_a_segment(trial);
    if (place % 2 == 0) trial.open_survivor();
    trial.disk().kill_at_change_number(place);
    write_and_compact(trial);
  });
}

TEST_CASE("a kill during a bulk commit, and then a cut") {
  for (const bool has_survivor : {false, true}) {
    for_each_fault(2, [&](PowerTrial& trial, size_t place) {
      make_a_segment(trial);
      if (has_survivor) trial.open_survivor();
      trial.disk().kill_at_change_number(place);
      trial.commit_heavy(60);
      trial.disk().report("after the commit");
      trial.kill();
    });
  }
}

TEST_CASE("a failed sync, and then a cut") {
  for_each_fault(3, [](PowerTrial& trial, size_t place) {
    make_a_segment(trial);
    trial.disk().fail_sync_number(place);
    write_and_compact(trial);
  });
}

TEST_CASE("a kill or a failed sync while writers share flushes, and then a cut") {
  for (const auto fault :
       {&SimulatedDisk::kill_at_change_number, &SimulatedDisk::fail_sync_number}) {
    for_each_fault(1, [&](PowerTrial& trial, size_t place) {
      trial.commit();
      trial.open_survivor();
      (trial.disk().*fault)(place);
      write_in_a_queue(trial);
    });
  }
}

TEST_CASE("a failed sync of the log, a kill, and then a cut") {
  for_each_trial([](PowerTrial& trial) {
    commit_several(trial, 3);
    trial.expect_faults();
    // Under 'relaxed', the sync that fails is one of the first recovery's.
    trial.disk().fail_sync_number(1);
    trial.commit_regardless();
    trial.kill();
    trial.open();
    trial.disk().report("after recovery");
    trial.commit();
    trial.check(images() * 2);
  });
}

TEST_CASE("a failed sync of the log, and then a cut while closing") {
  for_each_trial([](PowerTrial& trial) {
    make_a_segment(trial);
    trial.commit();
    trial.expect_faults();
    trial.disk().fail_sync_number(1);
    trial.commit_regardless();
    trial.check(6);
  });
}

TEST_SUITE_END();
