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

Writer::Session::Session(Writer& writer, const Task* task)
    : writer_(writer),
      turn_(writer.role_.take_in_line(writer.timeout_, task, writer.store_.path())) {
  writer.begin();
}

Writer::Session::~Session() {
  if (!std::exchange(writer_.staged_, false)) return;
  writer_.tail_.reset();
  writer_.view_.reset();
}

// The look costs a fifth of a relaxed commit, so those take it once a millisecond.
bool Writer::index_was_removed() {
  const os::Clock::time_point now = os::Clock::now();
  if (store_.options().relaxed && now < present_until_) return false;
  if (store_.locks().is_removed()) return true;
  present_until_ = now + std::chrono::milliseconds(1);
  return false;
}

void Writer::begin() {
  if (index_was_removed()) {
    fail(Code::io, "The index in " + store_.path() +
                       " was removed while it was open (ENOENT). Close it and open it again.");
  }
  if (store_.control().swapping) finish_interrupted_swap();
  view_.refresh();
  view_.segments().trim(kLabelMemory);
  published_version_ = view_.totals().version;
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
  if (!staged_) return;
  Control& control = store_.control();
  const bool durable = !store_.options().relaxed;
  tail().write(durable);
  // Fails if another handle's sync did, for this commit may then follow a hole.
  if (durable && control.failed_log == tail().number()) store_.sync_log(tail().number());
  control.published = view_.state();
  control.tail_in_doubt.store(staged_ = false, std::memory_order_release);
  published_version_ = view_.totals().version;
  control.commit.raise();
}

Manifest Writer::without_tail(Closing closing, std::vector<NewFile>& files) {
  publish();
  Manifest next = view_.manifest();
  next.totals = view_.totals();
  next.set_catalog(view_.catalog());
  if (next.tail() == nullptr) return next;
  const size_t position = next.segments.size() - 1;
  if (view_.state().commits == 0) {
    next.segments.pop_back();
  } else if (closing == Closing::freeze_if_able && tail_is_sound() &&
             std::ranges::count(next.segments, State::frozen, &SegmentEntry::state) < kMostFrozen &&
             succeeds([&] { tail().sync(); }) && tail_is_sound()) {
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
  succeeds([&] { directory.remove(kOldManifestName); });
  succeeds([&] { view_.refresh(); });
}

void Writer::announce(const Manifest& manifest) {
  const SegmentEntry* tail = manifest.tail();
  store_.control().published = Published{tail != nullptr ? tail->commits : 0, manifest.generation};
  store_.control().commit.raise();
}

} // namespace rockchuck::index
