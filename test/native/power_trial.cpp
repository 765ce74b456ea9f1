#include "power_trial.h"

#include <doctest/doctest.h>
#include <future>

namespace rockchuck::test {
namespace {

using wire::Op;

// The chance that an unsynced thing survives, for each image of a cut in turn.
constexpr std::array<unsigned, 6> kSurvivals = {50, 0, 90, 100, 20, 50};

bool has_frozen_log(const Image& image) {
  const auto found = image.find(storage::kManifestName);
  if (found == image.end()) return false;
  const storage::Manifest manifest =
      storage::Manifest::decode(bytes_of(found->second), found->first);
  return std::ranges::count(manifest.segments, storage::SegmentEntry::State::frozen,
                            &storage::SegmentEntry::state) > 0;
}

} // namespace

PowerTrial::PowerTrial(uint64_t seed, Durability durability)
    : seed_(seed), random_(seed), durability_(durability) {
  disk_.emplace(scratch_ / "index", Image(), seed, recorder(cuts_));
}

SimulatedDisk::Listener PowerTrial::recorder(std::vector<Cut>& cuts) {
  return [this, &cuts](const DiskState& state, const std::string& moment) {
    cuts.push_back({state, moment, durable_, asked_});
  };
}

void PowerTrial::forget_cuts() {
  REQUIRE(!client_);
  cuts_.clear();
}

template <class Change> auto PowerTrial::plan(Change change) {
  if (!client_) open();
  Contents next = history_[latest_];
  ++next.version;
  auto writes = change(next);
  history_.push_back(std::move(next));
  asked_ = latest_ = history_.size() - 1;
  return writes;
}

template <class Work> void PowerTrial::attempt(Work work) {
  try {
    work();
  } catch (const Error& error) {
    if (!expects_faults_ || error.code() != Code::io) throw;
    carry_on_after_fault();
  }
}

void PowerTrial::acknowledge(size_t state) {
  acknowledged_ = state;
  if (durability_ == Durability::full) durable_ = state;
}

// Within a transaction, whose start has finished any swap that was interrupted.
void PowerTrial::catch_up() {
  acknowledge(latest_ = find_state(Contents::of(*client_), acknowledged_, asked_));
  client_->call(Op::abort);
}

// After a failed sync the process goes on, or dies before it can put anything right.
void PowerTrial::carry_on_after_fault() {
  if (client_ && random_.one_in(2) && succeeds([&] { client_->call(Op::begin); })) {
    return catch_up();
  }
  kill();
  open();
}

// What the first handle shows is on disk, whatever the durability.
void PowerTrial::open() {
  attempt([&] {
    client_.emplace(scratch_ / "index", durability_);
    client_->call(Op::begin);
    catch_up();
    if (!survivor_) durable_ = latest_;
  });
}

void PowerTrial::close() {
  client_.reset();
  disk_->revive();
  if (!expects_faults_) durable_ = acknowledged_;
}

void PowerTrial::kill() {
  disk_->kill();
  client_.reset();
  disk_->revive();
}

void PowerTrial::commit_together(const std::vector<Write>& writes) {
  attempt([&] {
    client_->call(Op::begin);
    for (const Write& write : writes) client_->call(write.op, write.arguments);
    client_->call(Op::commit);
    acknowledge(latest_);
  });
}

void PowerTrial::commit() {
  const Write write = plan([&](Contents& next) { return Write::any(next, random_); });
  attempt([&] {
    client_->call(write.op, write.arguments);
    acknowledge(latest_);
  });
}

void PowerTrial::commit_regardless() {
  const Write write = plan([&](Contents& next) { return Write::any(next, random_); });
  if (succeeds([&] { client_->call(write.op, write.arguments); })) acknowledge(latest_);
}

// Not with faults, for a write that follows a failed one in the queue would not do what was
// planned.
void PowerTrial::commit_group(size_t writes) {
  std::vector<std::pair<uint64_t, size_t>> submitted;
  if (!client_) open();
  // They wait behind this transaction, and so share a flush.
  client_->call(Op::begin);
  for (size_t i = 0; i < writes; ++i) {
    const Write write = plan([&](Contents& next) { return Write::any(next, random_); });
    submitted.emplace_back(client_->submit(write.op, write.arguments), latest_);
  }
  client_->call(Op::abort);
  for (const auto& [ticket, state] : submitted) {
    client_->await(ticket);
    acknowledge(state);
  }
}

// The second write labels a document of the first, so it is refused if the first is dropped.
void PowerTrial::commit_behind_survivor() {
  const Write first = plan([&](Contents& next) { return Write::heavy(next, random_, 1); });
  const size_t between = latest_;
  const Write second = plan([&](Contents& next) { return Write::label_newest(next); });
  const bool has_begun = succeeds([&] {
    survivor_->call(Op::begin);
    survivor_->call(first.op, first.arguments);
  });
  if (!has_begun) survivor_->call(Op::abort);
  const uint64_t ticket = client_->submit(second.op, second.arguments);
  if (has_begun && succeeds([&] { survivor_->call(Op::commit); })) acknowledge(between);
  disk_->report("after the first of two commits");
  attempt([&] {
    const std::optional<Failure> failure = failure_of([&] { client_->await(ticket); });
    if (failure)
      fail(failure->code == Code::not_found ? Code::io : failure->code, failure->message);
    acknowledge(latest_);
  });
}

void PowerTrial::commit_heavy(size_t documents) {
  commit_together(plan([&](Contents& next) {
    return std::vector{Write::any(next, random_), Write::heavy(next, random_, documents)};
  }));
}

void PowerTrial::commit_thinning() {
  commit_together(plan([&](Contents& next) {
    std::vector<Write> writes = Write::thinning(next);
    writes.push_back(Write::any(next, random_));
    return writes;
  }));
}

void PowerTrial::compact() {
  if (!client_) open();
  attempt([&] {
    client_->run(Op::compact);
    durable_ = acknowledged_;
  });
}

void PowerTrial::reindex() {
  // It is a commit that leaves the contents as they are.
  const size_t documents = plan([](const Contents& next) { return next.documents.size(); });
  attempt([&] {
    client_->call(Op::begin);
    client_->call(Op::begin_reindex, false, false);
    client_->call(Op::reindex_stored, documents + 1);
    client_->call(Op::commit);
    acknowledge(latest_);
  });
}

void PowerTrial::wait_for_stat(size_t position, uint64_t most) {
  for (const storage::Backoff backoff(std::chrono::minutes(2));; backoff.pause("at", "work")) {
    Answer stats = client_->call(Op::stats);
    for (size_t skipped = 0; skipped < position; ++skipped) stats.natural();
    if (stats.natural() <= most) return;
  }
}

void PowerTrial::wait_for_merge_of_deletions() {
  wait_for_stat(1, history_[latest_].documents.size() / 4);
}

void PowerTrial::wait_for_seals() {
  wait_for_stat(3, 1);
}

size_t PowerTrial::find_state(const Contents& contents, size_t oldest, size_t newest) const {
  for (size_t state = oldest; state <= newest; ++state) {
    if (history_[state] == contents) return state;
  }
  FAIL("The index, at version " << contents.version << ", is in none of the states from version "
                                << history_[oldest].version << " to " << history_[newest].version);
  return 0;
}

// Returns the state that it opens to.
size_t PowerTrial::check_image(const std::string& path, const Cut& cut) {
  ++tally.images;
  std::optional<Client> client(std::in_place, path);
  Contents contents = Contents::of(*client);
  const size_t state = find_state(contents, cut.oldest, cut.newest);
  client->run(Op::verify);

  const Write write = Write::any(contents, random_);
  ++contents.version;
  client->call(write.op, write.arguments);
  client.emplace(path);
  REQUIRE(Contents::of(*client) == contents);
  client->run(Op::verify);
  return state;
}

// Once the index has opened, no second cut may change what it showed.
void PowerTrial::check_recovery(const Image& image, const Cut& cut) {
  const Scratch scratch;
  std::vector<Cut> cuts;
  durable_ = cut.oldest;
  asked_ = cut.newest;
  {
    SimulatedDisk disk(scratch / "index", image, seed_, recorder(cuts));
    Client client(scratch / "index");
    asked_ = durable_ = find_state(Contents::of(client), cut.oldest, cut.newest);
    disk.report("after recovery");
  }
  for (const Cut& second : cuts) {
    INFO("and again ", second.moment);
    const Scratch again;
    write_image(again.path(), second.state.after_cut(random_.among(kSurvivals), random_));
    check_image(again.path(), second);
  }
  tally.cuts += cuts.size();
}

void PowerTrial::check(size_t images, uint64_t recovery_odds) {
  close();
  survivor_.reset();
  disk_->report("at the end");
  disk_.reset();
  tally.cuts += cuts_.size();
  for (size_t number = 0; number < cuts_.size() * images; ++number) {
    const Cut& cut = cuts_[number / images];
    const unsigned survival = kSurvivals[number % images % kSurvivals.size()];
    INFO("seed ", seed_, ", cut ", number / images, " ", cut.moment, ", survival ", survival, "%");
    const Image image = cut.state.after_cut(survival, random_);
    const Scratch scratch;
    write_image(scratch.path(), image);
    size_t state = 0;
    REQUIRE_NOTHROW(state = check_image(scratch.path(), cut));
    tally.that_lost_commits += state < cut.newest ? 1 : 0;
    tally.with_frozen_log += has_frozen_log(image) ? 1 : 0;
    if (number % images == 0 && recovery_odds > 0 && random_.one_in(recovery_odds)) {
      REQUIRE_NOTHROW(check_recovery(image, cut));
    }
  }
}

// An unfinished backup must not open.
void PowerTrial::check_backup(size_t images) {
  std::vector<Cut> cuts;
  disk_.emplace(scratch_ / "backup", Image(), seed_, recorder(cuts));
  client_->run(Op::backup, scratch_ / "backup");
  disk_->report("at the end");
  disk_.reset();
  tally.cuts += cuts.size();
  for (size_t number = 0; number < cuts.size() * images; ++number) {
    Cut& cut = cuts[number / images];
    cut.oldest = latest_;
    INFO("seed ", seed_, ", backup cut ", cut.moment);
    const Image image = cut.state.after_cut(kSurvivals[number % kSurvivals.size()], random_);
    const Scratch scratch;
    write_image(scratch.path(), image);
    if (image.contains(storage::kManifestName) || &cut == &cuts.back()) {
      REQUIRE_NOTHROW(check_image(scratch.path(), cut));
    } else {
      ++tally.images;
      REQUIRE_THROWS_AS(Client(scratch.path(), durability_, true), Error);
    }
  }
}

} // namespace rockchuck::test
