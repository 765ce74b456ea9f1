#include "index/writer.h"

#include "log/records.h"

namespace rockchuck::index {
namespace {

using State = SegmentEntry::State;

// When this many wait to be sealed, the writer seals its tail itself, so that a loop which never
// yields stays bounded however far behind the background is.
constexpr ptrdiff_t kMostFrozen = 3;
constexpr size_t kLabelMemory = size_t{48} << 20;

} // namespace

Writer::Session::Session(Writer& writer, const Task* task, Purpose purpose)
    : writer_(writer),
      shares_flush_(purpose == Purpose::commits && !writer.store_.options().relaxed),
      turn_(writer.role_.take_in_line(writer.timeout_, task, writer.store_.path(), shares_flush_)) {
  writer.begin(shares_flush_);
}

Writer::Session::~Session() {
  if (!may_write()) return;
  if (std::exchange(writer_.staged_, false)) {
    writer_.tail_.reset();
    writer_.view_.reset();
  } else if (shares_flush_) {
    // What an aborted transaction has read, the next read must find too.
    writer_.store_.in_background([&] { writer_.publish(); });
  }
  end();
}

void Writer::Session::end() {
  turn_.end();
  if (shares_flush_) std::atomic_thread_fence(std::memory_order_seq_cst);
  writer_.store_.control().vacancy.raise();
}

void Writer::Session::publish() {
  if (!shares_flush_ || !writer_.staged_) return writer_.publish();
  if (!writer_.shared_flush_.leave_to_next([&] { writer_.publish(); })) return;
  writer_.hand_over();
  const Published state = writer_.view_.state();
  const uint64_t log = writer_.tail().number();
  version_when_ended_ = writer_.published_version_;
  end();
  try {
    writer_.shared_flush_.await(state, log);
  } catch (const Error&) {
    // These commits cannot be dropped, and a session begins by sealing them.
    writer_.store_.in_background([&] { const Session sealing(writer_); });
    if (!writer_.store_.control().is_published(state)) throw;
  }
}

// Checking the path takes a stat, a third of a relaxed commit. So commits that follow each other
// too closely for their thread to have moved the directory in between share one check a
// millisecond.
void Writer::check_path() {
  using namespace std::chrono_literals;
  const os::Clock::time_point now = os::Clock::now();
  const bool follows_closely = now < std::exchange(last_asked_, now) + 10us;
  if (follows_closely && now < last_checked_ + 1ms) return;
  if (!store_.locks().is_at_its_path()) {
    last_checked_ = {};
    fail(Code::io, "The index in " + store_.path() +
                       " was removed, moved or replaced while it was open (ENOENT). Close it and "
                       "open it again.");
  }
  last_checked_ = now;
}

void Writer::begin(bool shares_flush) {
  check_path();
  Control& control = store_.control();
  if (control.swapping) finish_interrupted_swap();

  view_.refresh(control.handed_over);
  view_.segments().trim(kLabelMemory);
  const uint64_t unflushed = view_.state().commits - control.published.load().commits;
  published_version_ = view_.totals().version - unflushed;
  if (unflushed == 0 || (shares_flush && tail_is_sound())) return;
  if (!store_.in_background([&] { publish(); })) seal_tail();
}

void Writer::finish_interrupted_swap() {
  const std::optional<Manifest> on_disk = Manifest::read(store_.directory());
  if (on_disk && on_disk->generation > store_.control().published.load().generation) {
    store_.directory().sync();
    announce(*on_disk);
  }
  store_.control().swapping = false;
}

Tail& Writer::tail() {
  const uint64_t number = view_.manifest().tail()->file;
  if (!tail_ || tail_->number() != number) tail_.emplace(store_, number);
  return *tail_;
}

// After a failed sync Linux forgets that the pages are not on disk, so a later one proves nothing.
bool Writer::tail_is_sound() const {
  const SegmentEntry* entry = view_.manifest().tail();
  const Control& control = store_.control();
  return entry != nullptr && (staged_ || !control.tail_in_doubt) &&
         control.failed_log != entry->file &&
         control.written.offset(store_.identity(codec::FileKind::log, entry->file)) != 0;
}

void Writer::stage(const Batch& batch) {
  if (!tail_is_sound() || !tail().has_room_for(batch)) start_new_tail();
  Tail& own = tail();
  own.reserve(batch, !store_.options().relaxed);
  store_.control().tail_in_doubt = staged_ = true;
  own.stage(batch);
  view_.show_commits(own.commits());
}

void Writer::publish() {
  Control& control = store_.control();
  if (control.is_published(view_.state())) return;
  // With nothing staged, these are commits that were handed over.
  const bool flushes = !staged_ || !store_.options().relaxed;
  if (staged_) tail().write(flushes);
  if (flushes) {
    tail().sync();
    // Fails if another handle's sync did, for this commit may then follow a hole.
    if (control.failed_log == tail().number()) store_.sync_log(tail().number());
  }
  control.published = view_.state();
  if (staged_) control.tail_in_doubt.store(staged_ = false, std::memory_order_release);
  published_version_ = view_.totals().version;
  control.commit.raise();
}

void Writer::hand_over() {
  tail().write(true);
  store_.control().handed_over = view_.state();
  store_.control().tail_in_doubt = staged_ = false;
}

Manifest Writer::without_tail(Closing closing, std::vector<NewFile>& files) {
  if (staged_) publish();
  Manifest next = view_.manifest();
  next.totals = view_.totals();
  next.set_catalog(view_.catalog());
  if (next.tail() == nullptr) return next;
  const size_t position = next.segments.size() - 1;
  if (view_.state().commits == 0) {
    next.segments.pop_back();
  } else if (closing == Closing::freeze_if_able && tail_is_sound() &&
             std::ranges::count(next.segments, State::frozen, &SegmentEntry::state) < kMostFrozen &&
             store_.in_background([&] { tail().sync(); }) && tail_is_sound()) {
    next.segments[position] = {State::frozen, tail().number(),
                               view_.segments()[position].placement(), tail().end(),
                               tail().commits()};
  } else {
    next.segments.pop_back();
    Task task;
    seal_segment(view_.segments(), position, view_.catalog(), new_segment_file(store_), task)
        .add_to(next, files);
  }
  return next;
}

void Writer::start_new_tail() {
  std::vector<NewFile> files;
  Manifest next = without_tail(Closing::freeze_if_able, files);
  const uint64_t number = store_.take_file_number();
  Tail::create(store_, number, files);
  next.segments.push_back({State::tail, number, {next.totals.next_id, 0, number, 0}});
  install(std::move(next), files);
  // Only now, for until the swap the marks speak for the old tail.
  Control& control = store_.control();
  control.tail_in_doubt = false;
  control.synced.set(store_.identity(codec::FileKind::log, number), log::kFirstRecord);
  control.written.set(store_.identity(codec::FileKind::log, number), log::kFirstRecord);
  view_.refresh();
}

void Writer::commit_segments(std::vector<Sealed> segments, const Totals& totals,
                             const segment::Catalog& catalog) {
  std::vector<NewFile> files;
  Manifest next = without_tail(Closing::freeze_if_able, files);
  for (Sealed& sealed : segments) std::move(sealed).add_to(next, files);
  next.totals = totals;
  next.set_catalog(catalog);
  install(std::move(next), files);
}

void Writer::seal_tail() {
  if (view_.manifest().tail() == nullptr) return;
  std::vector<NewFile> files;
  Manifest next = without_tail(Closing::seal, files);
  install(std::move(next), files);
}

void Writer::replace(std::span<const SegmentEntry> inputs, Sealed output) {
  Manifest next = view_.manifest();
  const auto found =
      std::ranges::search(next.segments, inputs, {}, &SegmentEntry::file, &SegmentEntry::file);
  if (found.empty()) return;
  const auto after = next.segments.erase(found.begin(), found.end());
  if (output.entry) next.segments.insert(after, *output.entry);
  if (next.tail() != nullptr) next.segments.back().commits = view_.state().commits;
  install(std::move(next), {&output.file, output.entry ? 1U : 0U});
}

void Writer::install(Manifest next, std::span<NewFile> files) {
  const os::Directory& directory = store_.directory();
  Control& control = store_.control();
  ++next.generation;
  next.next_file = control.next_file;
  directory.remove(kOldManifestName);
  NewFile old(directory, kOldManifestName);
  old.file().write(0, view_.manifest().encode().view());
  prepare_manifest(directory, next);

  old.keep();
  for (NewFile& file : files) file.keep();
  control.swapping = true;
  swap_manifest(directory);
  const auto manifest = std::make_shared<const Manifest>(std::move(next));
  store_.remember(manifest);
  announce(*manifest);
  control.swapping = false;

  if (tail_ && (manifest->tail() == nullptr || manifest->tail()->file != tail_->number())) {
    tail_.reset();
  }
  // It has happened, so nothing may fail it now. Whoever goes on writing refreshes the view again.
  published_version_ = std::max(published_version_, manifest->totals.version);
  store_.in_background([&] { directory.remove(kOldManifestName); });
  store_.in_background([&] { view_.refresh(); });
}

void Writer::announce(const Manifest& manifest) {
  const SegmentEntry* tail = manifest.tail();
  store_.control().published = Published{tail != nullptr ? tail->commits : 0, manifest.generation};
  store_.control().commit.raise();
}

} // namespace rockchuck::index
