#include "index/maintenance.h"

namespace rockchuck::index {
namespace {

using namespace std::chrono_literals;

// Short of a second, so that a relaxed commit is on disk within one.
constexpr auto kTick = 800ms;
constexpr auto kPauseAfterFailure = 5s;
// With this many segments, writers take part in merging.
constexpr size_t kTooManySegments = 64;

std::vector<SegmentSize> sizes_of(View& view, uint64_t first_new_file,
                                  const std::set<uint64_t>& damaged) {
  std::vector<SegmentSize> sizes;
  for (const SegmentEntry& entry : view.manifest().segments) {
    if (entry.placement.sequence >= first_new_file) break;
    const size_t i = sizes.size();
    const segment::Segment& segment = view.segments()[i];
    sizes.push_back({entry.is_sealed() && !damaged.contains(entry.file), entry.bytes,
                     segment.docs(), view.segments().deleted(i).size(), segment.changes(),
                     entry.file >= first_new_file});
  }
  return sizes;
}

} // namespace

Maintenance::Maintenance(Store& store, Writer& writer)
    : store_(store), writer_(writer), role_(store.locks(), store.control().maintainer),
      reclaimer_(store), ticker_([this] { tick(); }), background_([this] { run_in_background(); }) {
}

Reader& Maintenance::reader() {
  if (!reader_) reader_.emplace(store_);
  return *reader_;
}

void Maintenance::after_opening(const Manifest& manifest) {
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
    const uint64_t generation = store_.control().published.load().generation;
    if (generation_seen_.load(std::memory_order_relaxed) == generation) return;
    generation_seen_ = generation;
    at_rest_ = false;
    const std::shared_ptr<const Manifest> manifest = store_.manifest_at(generation);
    background_.run_within(0s);
    if (manifest && manifest->segments.size() > kTooManySegments) help_if_far_behind();
  });
}

// The holder may be a stopped process, so this only ever slows the writer down.
void Maintenance::help_if_far_behind() {
  Task task;
  if (const Role::Turn turn = role_.try_take()) {
    step(MergeGoal::keep_up, task);
  } else {
    std::this_thread::sleep_for(20ms);
  }
}

void Maintenance::sync_tail() {
  const auto manifest = store_.manifest_at(store_.control().published.load().generation);
  if (!manifest) return sync_tail();
  if (manifest->tail() == nullptr ||
      store_.in_background([&] { store_.sync_log(manifest->tail()->file); })) {
    return;
  }
  // The commits are still whole in memory.
  const Writer::Session session(writer_);
  writer_.seal_tail();
}

void Maintenance::tick() {
  const Published now = store_.control().published;
  const bool synced = store_.in_background([&] { sync_tail(); });
  at_rest_ = std::exchange(last_tick_, now) == now;
  const bool holds_memory = !writer_.spare_memory().release_unused();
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
    const Role::Turn turn = role_.try_take();
    if (!turn) return;
    // Space first: it may be what the next step needs.
    do {
      finished = reclaimer_.reclaim();
    } while (step(at_rest_ ? MergeGoal::tidy : MergeGoal::keep_up, background_task_));
  });
  if (!worked) retry_after_ = os::Clock::now() + kPauseAfterFailure;
  if (!worked || !finished) background_.run_within(kTick);
}

// Seals or merges once; false if there is nothing to do. It passes over commits made since
// `first_new_file` was, and over deletions in files made since.
bool Maintenance::step(MergeGoal goal, Task& task, uint64_t first_new_file) {
  std::vector<SegmentEntry> inputs;
  std::optional<Sealed> output;
  {
    const Reader::Pin pin(reader());
    View& view = pin.view();
    const std::vector<SegmentEntry>& entries = view.manifest().segments;
    // Only a bulk commit leaves an index that is being written without a tail.
    if (goal == MergeGoal::keep_up && view.manifest().tail() == nullptr) goal = MergeGoal::load;
    const auto frozen =
        std::ranges::find(entries, SegmentEntry::State::frozen, &SegmentEntry::state);
    if (frozen != entries.end() && frozen->file < first_new_file) {
      inputs = {*frozen};
      output.emplace(seal_segment(view.segments(), static_cast<size_t>(frozen - entries.begin()),
                                  view.catalog(), new_segment_file(store_), task));
    } else if (const auto range = choose_merge(sizes_of(view, first_new_file, damaged_), goal)) {
      // The result takes in the tail's changes, which a power cut must then not take away.
      if (const SegmentEntry* tail = view.manifest().tail()) store_.sync_log(tail->file);
      const auto chosen = std::span(entries).subspan(range->begin, range->size());
      inputs.assign(chosen.begin(), chosen.end());
      try {
        output.emplace(merge_segments(view.segments(), range->begin, range->end, view.catalog(),
                                      new_segment_file(store_), task));
      } catch (const Error& error) {
        if (goal == MergeGoal::compact || !set_aside_damaged(inputs, error)) throw;
        return true;
      }
    } else {
      return false;
    }
  }
  const Writer::Session session(writer_, &task);
  writer_.replace(inputs, std::move(*output));
  return true;
}

// A damaged segment can never be merged, but those on either side of it still can. False unless the
// error names one of the inputs.
bool Maintenance::set_aside_damaged(std::span<const SegmentEntry> inputs, const Error& error) {
  const auto input = std::ranges::find_if(inputs, [&](const SegmentEntry& entry) {
    const std::string name = name_of(codec::FileKind::sealed, entry.file);
    return std::string_view(error.what()).starts_with(store_.directory().path_of(name));
  });
  if (error.code() != Code::corrupt || input == inputs.end()) return false;
  store_.report({error.code(), error.what()});
  damaged_.insert(input->file);
  return true;
}

void Maintenance::compact(Task& task) {
  const std::chrono::milliseconds timeout = store_.options().lock_timeout;
  const Role::Turn turn = [&] {
    // Merges hold this for longer than any write holds its lock.
    for (const Patience patience(std::max<std::chrono::milliseconds>(timeout, 30s), &task);;) {
      if (Role::Turn taken = role_.try_take()) return taken;
      patience.pause("merging", store_.path());
    }
  }();
  writer_.spare_memory().release();
  damaged_.clear();
  std::vector<SegmentEntry> before;
  {
    const Writer::Session session(writer_, &task);
    writer_.seal_tail();
    before = writer_.view().manifest().segments;
  }
  // What is written from here on is left alone, so that this ends however busy the index is.
  const uint64_t first_new_file = store_.control().next_file;
  for (const SegmentEntry& entry : before) task.expect(entry.bytes);
  while (step(MergeGoal::compact, task, first_new_file)) reclaimer_.reclaim();
  for (const Patience patience(timeout, &task); !reclaimer_.reclaim();) {
    patience.pause("reading old files of", store_.path());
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
    const auto has_tail = [&] {
      const auto manifest = store_.manifest_at(store_.control().published.load().generation);
      return !manifest || manifest->tail() != nullptr;
    };
    if (is_last && has_tail()) {
      const Writer::Session session(writer_);
      writer_.seal_tail();
    }
    const Role::Turn turn = role_.try_take();
    if (!turn) return;
    Task task;
    for (size_t steps = 0; steps < kTooManySegments && step(MergeGoal::closing, task);) ++steps;
    reclaimer_.reclaim();
  });
}

} // namespace rockchuck::index
