#include "upkeep/maintenance.h"

namespace rockchuck::upkeep {
namespace {

using namespace std::chrono_literals;
using Session = commit::Writer::Session;

// A tick is less than a second, so that a relaxed commit is on disk within one.
constexpr auto kTick = 800ms;
constexpr auto kPauseAfterFailure = 5s;
// With this many segments, writers take part in merging.
constexpr size_t kTooManySegments = 64;

std::vector<SegmentSize> sizes_of(storage::View& view, uint64_t first_new_file,
                                  const std::set<uint64_t>& damaged) {
  std::vector<SegmentSize> sizes;
  for (const storage::SegmentEntry& entry : view.manifest().segments) {
    if (entry.placement.sequence >= first_new_file) break;
    const size_t i = sizes.size();
    const segment::Segment& segment = view.segments()[i];
    sizes.push_back({entry.is_sealed() && !damaged.contains(entry.file), entry.bytes,
                     segment.docs(), view.snapshot().labels().deleted(i).size(), segment.changes(),
                     entry.file >= first_new_file});
  }
  return sizes;
}

} // namespace

Maintenance::Maintenance(storage::Store& store, commit::Writer& writer)
    : store_(store), writer_(writer), role_(store.locks(), store.control().maintainer),
      reclaimer_(store), ticker_([this] { tick(); }), background_([this] { run_in_background(); }) {
}

storage::Reader& Maintenance::reader() {
  if (!reader_) reader_.emplace(store_);
  return *reader_;
}

void Maintenance::after_opening(const storage::Manifest& manifest) {
  if (manifest.segments.size() > 1) ticker_.run_within(kTick);
}

// The commit has happened, so nothing here may fail it.
void Maintenance::after_writing() {
  store_.in_background([&] {
    has_written_.store(true, std::memory_order_relaxed);
    if (!ticker_.requested()) {
      at_rest_ = false;
      ticker_.run_within(kTick);
    }
    const uint64_t generation = store_.commits().published().generation;
    if (generation_seen_.load(std::memory_order_relaxed) == generation) return;
    generation_seen_ = generation;
    at_rest_ = false;
    const std::shared_ptr<const storage::Manifest> manifest = store_.manifest_at(generation);
    background_.run_within(0s);
    if (manifest && manifest->segments.size() > kTooManySegments) help_if_far_behind();
  });
}

// The maintainer may be a stopped process, so a writer never waits for it: it only slows down.
void Maintenance::help_if_far_behind() {
  Task task;
  if (const storage::Role::Guard role = role_.try_take()) {
    step(MergeGoal::keep_up, task);
  } else {
    std::this_thread::sleep_for(20ms);
  }
}

void Maintenance::sync_tail() {
  const auto manifest = store_.published_manifest();
  if (manifest->tail() == nullptr ||
      store_.in_background([&] { store_.sync_log(manifest->tail()->file); })) {
    return;
  }
  // The log cannot be synced, but its commits are still whole in memory and can be sealed.
  Session session(writer_);
  session.seal_tail();
}

void Maintenance::tick() {
  const storage::CommitPoint now = store_.commits().published();
  const bool synced = store_.in_background([&] { sync_tail(); });
  at_rest_ = std::exchange(last_tick_, now) == now;
  const bool holds_memory = !writer_.bulk_memory().release_unused();
  store_.in_background([&] {
    if (!at_rest_ || !synced || holds_memory) ticker_.run_within(kTick);
    background_.run_within(0s);
  });
}

void Maintenance::run_in_background() {
  if (!store_.locks().is_at_its_path()) return;
  if (os::Clock::now() < retry_after_) return background_.run_within(kTick);
  bool finished = false;
  const bool worked = store_.in_background([&] {
    const storage::Role::Guard role = role_.try_take();
    if (!role) return;
    // Reclaiming comes first, because the next step may need the space.
    do {
      finished = reclaimer_.reclaim();
    } while (step(at_rest_ ? MergeGoal::tidy : MergeGoal::keep_up, background_task_));
  });
  if (!worked) retry_after_ = os::Clock::now() + kPauseAfterFailure;
  if (!worked || !finished) background_.run_within(kTick);
}

// Seals or merges once; false if there is nothing to do. It leaves alone the logs numbered from
// `first_new_file` on, and does not rewrite a segment of such a number for its deletions.
bool Maintenance::step(MergeGoal goal, Task& task, uint64_t first_new_file) {
  std::vector<storage::SegmentEntry> inputs;
  std::optional<storage::NewSegment> output;
  {
    const storage::Reader::Pin pin(reader());
    storage::View& view = pin.view();
    const std::vector<storage::SegmentEntry>& entries = view.manifest().segments;
    // Only a bulk commit leaves an index that is being written without a tail.
    if (goal == MergeGoal::keep_up && view.manifest().tail() == nullptr) goal = MergeGoal::load;
    const auto frozen = std::ranges::find(entries, storage::SegmentEntry::State::frozen,
                                          &storage::SegmentEntry::state);
    if (frozen != entries.end() && frozen->file < first_new_file) {
      inputs = {*frozen};
      output.emplace(
          storage::seal_segment(view.segments(), static_cast<size_t>(frozen - entries.begin()),
                                view.catalog(), storage::new_segment_file(store_), task));
    } else if (const auto range = choose_merge(sizes_of(view, first_new_file, damaged_), goal)) {
      // The result takes in the tail's changes, which a power cut must then not take away.
      if (const storage::SegmentEntry* tail = view.manifest().tail()) store_.sync_log(tail->file);
      const auto chosen = std::span(entries).subspan(range->begin, range->size());
      inputs.assign(chosen.begin(), chosen.end());
      try {
        output.emplace(storage::merge_segments(view.snapshot().labels(), range->begin, range->end,
                                               view.catalog(), storage::new_segment_file(store_),
                                               task));
      } catch (const Error& error) {
        if (goal == MergeGoal::compact || !set_aside_damaged(inputs, error)) throw;
        return true;
      }
    } else {
      return false;
    }
  }
  Session session(writer_, &task);
  session.replace(inputs, std::move(*output));
  return true;
}

// A damaged segment can never be merged, but those on either side of it still can. False unless the
// error names one of the inputs.
bool Maintenance::set_aside_damaged(std::span<const storage::SegmentEntry> inputs,
                                    const Error& error) {
  const auto input = std::ranges::find_if(inputs, [&](const storage::SegmentEntry& entry) {
    const std::string name = storage::name_of(codec::FileKind::sealed, entry.file);
    return std::string_view(error.what()).starts_with(store_.directory().path_of(name));
  });
  if (error.code() != Code::corrupt || input == inputs.end()) return false;
  store_.report({error.code(), error.what()});
  damaged_.insert(input->file);
  return true;
}

void Maintenance::compact(Task& task) {
  const std::chrono::milliseconds timeout = store_.options().lock_timeout;
  const storage::Role::Guard role = [&] {
    // A merge holds the maintainer's role for longer than any write holds the writer's.
    for (const storage::Backoff backoff(std::max<std::chrono::milliseconds>(timeout, 30s), &task);
         ;) {
      if (storage::Role::Guard taken = role_.try_take()) return taken;
      backoff.pause("merging", store_.path());
    }
  }();
  writer_.bulk_memory().release();
  damaged_.clear();
  std::vector<storage::SegmentEntry> before;
  {
    Session session(writer_, &task);
    session.seal_tail();
    before = session.view().manifest().segments;
  }
  // What is written from here on is left alone, so that this ends however busy the index is.
  const uint64_t first_new_file = store_.control().next_file;
  for (const storage::SegmentEntry& entry : before) task.expect(entry.bytes);
  while (step(MergeGoal::compact, task, first_new_file)) reclaimer_.reclaim();
  for (const storage::Backoff backoff(timeout, &task); !reclaimer_.reclaim();) {
    backoff.pause("reading old files of", store_.path());
  }
  store_.directory().sync();
  store_.control().last_failure.clear();
  task.finish();
}

void Maintenance::stop() {
  background_task_.cancel();
  ticker_.stop();
  background_.stop();
}

void Maintenance::close() {
  stop();
  // What is left undone, another handle does later.
  writer_.limit_waiting(1s);
  store_.in_background([&] {
    if (has_written_) sync_tail();
  });
  store_.in_background([&] {
    // Of two that close at once, at least one finds itself the last.
    const bool is_last = store_.stop_writing();
    if (!is_last && !has_written_) return;
    if (is_last && store_.published_manifest()->tail() != nullptr) {
      Session session(writer_);
      session.seal_tail();
    }
    const storage::Role::Guard role = role_.try_take();
    if (!role) return;
    Task task;
    for (size_t steps = 0; steps < kTooManySegments && step(MergeGoal::closing, task);) ++steps;
    reclaimer_.reclaim();
  });
}

} // namespace rockchuck::upkeep
