#include "index/inspection.h"

#include "index/recovery.h"
#include "index/sealing.h"

namespace rockchuck::index {
namespace {

using codec::FileKind;

void verify_log(View& view, const SegmentEntry& entry) {
  const Store& store = view.store();
  const os::File log = open_listed(store.directory(), FileKind::log, entry.file, os::Access::read);
  const uint32_t commits =
      entry.state == SegmentEntry::State::tail ? view.state().commits : entry.commits;
  uint32_t found = 0;
  try {
    replay_log(log, view.manifest().index, entry, 0, [&](Bytes /*ops*/) { ++found; });
  } catch (const Error&) {
    // What follows the commits in view may be half written.
    if (found < commits || commits == 0) throw;
  }
  if (found < commits) fail_corrupt(log.path(), "a commit is missing or fails its checksum");
}

// Damage is refused rather than copied.
NewFile copy_segment(const Store& store, const SegmentEntry& entry, const os::Directory& directory,
                     Task& task) {
  constexpr size_t kStep = size_t{1} << 20;
  const auto segment = store.open_sealed(entry);
  const codec::Source& source = segment->source();
  NewFile copy(directory, name_of(FileKind::sealed, entry.file));
  for (size_t at = 0; at < entry.bytes; at += kStep) {
    const Bytes part = segment->file().subspan(at, std::min<size_t>(kStep, entry.bytes - at));
    if (at < source.size()) source.read(at, std::min<size_t>(kStep, source.size() - at));
    copy.file().write(at, part);
    copy.file().start_sync(at, part.size());
    task.advance(part.size());
  }
  copy.file().sync();
  copy.close();
  return copy;
}

void expect_all(const Manifest& manifest, Task& task) {
  for (const SegmentEntry& entry : manifest.segments) task.expect(entry.bytes);
}

} // namespace

void verify(View& view, Task& task) {
  const Store& store = view.store();
  const std::string manifest_path = store.directory().path_of(kManifestName);
  const std::optional<Manifest> on_disk = Manifest::read(store.directory());
  if (!on_disk || on_disk->index != view.manifest().index ||
      on_disk->generation < view.manifest().generation) {
    fail_corrupt(manifest_path, "it was removed or replaced");
  }
  expect_all(view.manifest(), task);
  uint64_t documents = 0;
  for (size_t i = 0; i < view.segments().size(); ++i) {
    const SegmentEntry& entry = view.manifest().segments[i];
    if (entry.is_sealed()) {
      store.open_sealed(entry)->verify(task);
    } else {
      verify_log(view, entry);
      task.advance(entry.bytes);
    }
    documents += view.segments()[i].docs() - view.segments().deleted(i).size();
  }
  if (documents != view.totals().documents) {
    fail_corrupt(manifest_path, "its count of documents is not that of its segments");
  }
  task.finish();
}

void back_up(View& view, const std::string& path, Task& task) {
  if (exists(path)) {
    fail(Code::io, path + " already holds an index (EEXIST). Back up to another directory, or "
                          "destroy that one first.");
  }
  const os::Directory directory = os::Directory::make(path);
  directory.sync_parent();
  const Store& store = view.store();
  Manifest manifest = view.manifest();
  manifest.segments.clear();
  manifest.totals = view.totals();
  manifest.set_catalog(view.catalog());
  expect_all(view.manifest(), task);

  std::vector<NewFile> files;
  for (size_t i = 0; i < view.segments().size(); ++i) {
    const SegmentEntry& entry = view.manifest().segments[i];
    if (entry.is_sealed()) {
      files.push_back(copy_segment(store, entry, directory, task));
      manifest.segments.push_back(entry);
    } else {
      seal_segment(view.segments(), i, view.catalog(),
                   {directory, store.identity(FileKind::sealed, entry.file)}, task)
          .add_to(manifest, files);
    }
  }
  task.check();
  prepare_manifest(directory, manifest);
  for (NewFile& file : files) file.keep();
  swap_manifest(directory);
  task.finish();
}

Usage measure_usage(const Store& store) {
  Usage usage{};
  std::vector<std::string> names = {kManifestName, kLockName};
  for (NumberedFile& file : list_numbered_files(store.directory())) {
    names.push_back(std::move(file.name));
  }
  for (const std::string& name : names) usage.bytes += store.directory().size_of(name).value_or(0);
  for (uint32_t slot = 0; slot < store.control().slots; ++slot) {
    if (store.locks().is_held(slot, LockFile::SlotByte::handle)) ++usage.handles;
  }
  return usage;
}

} // namespace rockchuck::index
