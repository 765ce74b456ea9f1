// The half of a Session that changes the set of files, by swapping the manifest.
#include <cassert>

#include "commit/session.h"
#include "log/records.h"

namespace rockchuck::commit {
namespace {

using storage::Manifest;
using storage::NewFile;
using storage::SegmentEntry;
using Session = Writer::Session;

// When this many wait to be sealed, the writer seals its tail itself, so that a loop which never
// yields stays bounded however far behind the background is.
constexpr ptrdiff_t kMostFrozen = 3;

storage::CommitPoint point_of(const Manifest& manifest) {
  return {manifest.tail() != nullptr ? manifest.tail()->commits : 0, manifest.generation};
}

} // namespace

void Session::finish_interrupted_swap() {
  const std::optional<Manifest> on_disk = Manifest::read(store_.directory());
  const bool has_happened = on_disk && on_disk->generation > state_.published().generation;
  if (has_happened) store_.directory().sync();
  state_.end_swap(has_happened ? std::optional(point_of(*on_disk)) : std::nullopt);
}

// The next manifest, in which the tail's published commits are frozen or sealed.
Manifest Session::without_tail(Closing closing, std::vector<NewFile>& files) {
  publish(true);
  Manifest next = view().manifest();
  next.totals = view().totals();
  next.set_catalog(view().catalog());
  if (next.tail() == nullptr) return next;
  next.segments.pop_back();
  if (view().point().commits == 0) return next;

  const size_t position = next.segments.size();
  const segment::SegmentList& segments = view().snapshot().segments();
  const ptrdiff_t frozen =
      std::ranges::count(next.segments, SegmentEntry::State::frozen, &SegmentEntry::state);
  const bool may_freeze =
      closing == Closing::freeze_if_able && frozen < kMostFrozen && may_append();
  // A log that cannot be synced is sealed instead, for its commits are still whole in memory.
  if (may_freeze && store_.in_background([&] { tail().log()->sync(); })) {
    next.segments.push_back({SegmentEntry::State::frozen, tail().number(),
                             segments[position].placement(), tail().end(), tail().commits()});
  } else {
    Task task;
    storage::seal_segment(segments, position, view().catalog(), storage::new_segment_file(store_),
                          task)
        .add_to(next, files);
  }
  return next;
}

void Session::start_new_tail() {
  std::vector<NewFile> files;
  Manifest next = without_tail(Closing::freeze_if_able, files);
  const uint64_t number = store_.take_file_number();
  Tail::create(store_, next.rules, number, files);
  next.segments.push_back({SegmentEntry::State::tail, number, {next.totals.next_id, 0, number, 0}});
  swap_in(std::move(next), files);
  state_.start_log(store_.identity(codec::FileKind::log, number), log::kFirstRecord);
  show(state_.published());
}

void Session::commit_segments(std::vector<storage::NewSegment> segments,
                              const storage::Totals& totals, const segment::Catalog& catalog) {
  check_path();
  std::vector<NewFile> files;
  Manifest next = without_tail(Closing::freeze_if_able, files);
  for (storage::NewSegment& segment : segments) std::move(segment).add_to(next, files);
  next.totals = totals;
  next.set_catalog(catalog);
  swap_in(std::move(next), files);
}

void Session::replace_all(std::vector<storage::NewSegment> segments, const storage::Totals& totals,
                          const segment::Catalog& catalog, const live::Rules& rules) {
  check_path();
  std::vector<NewFile> files;
  Manifest next = view().manifest();
  next.segments.clear();
  for (storage::NewSegment& segment : segments) std::move(segment).add_to(next, files);
  next.format = codec::kFormat;
  next.rules = rules;
  next.totals = totals;
  next.set_catalog(catalog);
  swap_in(std::move(next), files);
}

void Session::seal_tail() {
  if (view().manifest().tail() == nullptr) return;
  std::vector<NewFile> files;
  Manifest next = without_tail(Closing::seal, files);
  swap_in(std::move(next), files);
  show(state_.published());
}

void Session::replace(std::span<const SegmentEntry> inputs, storage::NewSegment output) {
  Manifest next = view().manifest();
  const auto found =
      std::ranges::search(next.segments, inputs, {}, &SegmentEntry::file, &SegmentEntry::file);
  if (found.empty()) return;
  const auto after = next.segments.erase(found.begin(), found.end());
  if (output.entry) next.segments.insert(after, *output.entry);
  if (next.tail() != nullptr) next.segments.back().commits = view().point().commits;
  swap_in(std::move(next), {&output.file, output.entry ? 1U : 0U});
}

void Session::swap_in(Manifest next, std::span<NewFile> files) {
  assert(!has_staged_ && view().point() == state_.published());
  const os::Directory& directory = store_.directory();
  ++next.generation;
  next.next_file = store_.control().next_file;
  // Readers need the published manifest until the next one is published, which may be never.
  directory.remove(storage::kOldManifestName);
  NewFile old(directory, storage::kOldManifestName);
  old.file().write(0, view().manifest().encode().view());
  storage::prepare_manifest(directory, next);

  old.keep();
  for (NewFile& file : files) file.keep();
  state_.begin_swap();
  storage::swap_manifest(directory);
  const auto manifest = std::make_shared<const Manifest>(std::move(next));
  store_.remember(manifest);
  state_.end_swap(point_of(*manifest));

  // The swap has happened, so nothing may fail it now. Whoever goes on writing refreshes the view
  // again if it cannot be done here.
  base_ = point_of(*manifest);
  published_version_ = std::max(published_version_, manifest->totals.version);
  if (writer_.tail_ &&
      (manifest->tail() == nullptr || manifest->tail()->file != writer_.tail_->number())) {
    writer_.tail_.reset();
  }
  store_.in_background([&] { directory.remove(storage::kOldManifestName); });
  store_.in_background([&] { view().refresh(); });
}

} // namespace rockchuck::commit
