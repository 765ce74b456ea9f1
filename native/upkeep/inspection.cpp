#include "upkeep/inspection.h"

#include "storage/recovery.h"
#include "storage/sealing.h"

namespace rockchuck::upkeep {
namespace {

using codec::FileKind;

void verify_log(storage::View& view, const storage::SegmentEntry& entry) {
  const storage::Store& store = view.store();
  const os::File log =
      storage::open_listed(store.directory(), FileKind::log, entry.file, os::Access::read);
  const uint32_t commits =
      entry.state == storage::SegmentEntry::State::tail ? view.point().commits : entry.commits;
  uint32_t found = 0;
  try {
    storage::replay_log(log, view.manifest().index, entry, {}, [&](Bytes /*ops*/) { ++found; });
  } catch (const Error&) {
    // What follows the commits in view may be half written.
    if (found < commits || commits == 0) throw;
  }
  if (found < commits) fail_corrupt(log.path(), "a commit is missing or fails its checksum");
}

// Damage is refused rather than copied.
storage::NewFile copy_segment(const storage::Store& store, const storage::SegmentEntry& entry,
                              const os::Directory& directory, Task& task) {
  constexpr size_t kStep = size_t{1} << 20;
  const auto segment = store.open_sealed(entry);
  const codec::Source& source = segment->source();
  storage::NewFile copy(directory, storage::name_of(FileKind::sealed, entry.file));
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

storage::NewFile copy_file(const os::File& file, const os::Directory& directory, std::string name) {
  storage::NewFile copy(directory, std::move(name));
  copy.file().write(0, file.read_all().view());
  copy.file().sync();
  copy.close();
  return copy;
}

// Nothing can write to an index of an earlier format while this release has it open, so its files
// are copied as they are, and the release that made them can open the copy.
void copy_unchanged(storage::View& view, const os::Directory& directory, Task& task) {
  const storage::Store& store = view.store();
  std::vector<storage::NewFile> files;
  for (const storage::SegmentEntry& entry : view.manifest().segments) {
    if (entry.is_sealed()) {
      files.push_back(copy_segment(store, entry, directory, task));
    } else {
      const os::File log =
          storage::open_listed(store.directory(), FileKind::log, entry.file, os::Access::read);
      files.push_back(copy_file(log, directory, storage::name_of(FileKind::log, entry.file)));
    }
  }
  const os::File manifest = store.directory().open(storage::kManifestName, os::Access::read);
  files.push_back(copy_file(manifest, directory, storage::kNextManifestName));
  directory.sync();
  task.check();
  for (storage::NewFile& file : files) file.keep();
  storage::swap_manifest(directory);
  task.finish();
}

void expect_all(const storage::Manifest& manifest, Task& task) {
  for (const storage::SegmentEntry& entry : manifest.segments) task.expect(entry.bytes);
}

} // namespace

void verify(storage::View& view, Task& task) {
  const storage::Store& store = view.store();
  const std::string manifest_path = store.directory().path_of(storage::kManifestName);
  const std::optional<storage::Manifest> on_disk = storage::Manifest::read(store.directory());
  if (!on_disk || on_disk->index != view.manifest().index ||
      on_disk->generation < view.manifest().generation) {
    fail_corrupt(manifest_path, "it was removed or replaced");
  }
  expect_all(view.manifest(), task);
  uint64_t documents = 0;
  for (size_t i = 0; i < view.segments().size(); ++i) {
    const storage::SegmentEntry& entry = view.manifest().segments[i];
    if (entry.is_sealed()) {
      store.open_sealed(entry)->verify(task);
    } else {
      verify_log(view, entry);
      task.advance(entry.bytes);
    }
    documents += view.segments()[i].docs() - view.snapshot().labels().deleted(i).size();
  }
  if (documents != view.totals().documents) {
    fail_corrupt(manifest_path, "its count of documents is not that of its segments");
  }
  task.finish();
}

void back_up(storage::View& view, const std::string& path, Task& task) {
  if (storage::exists(path)) {
    fail(Code::io, path + " already holds an index (EEXIST). Back up to another directory, or "
                          "destroy that one first.");
  }
  const os::Directory directory = os::Directory::make(path);
  directory.sync_parent();
  const storage::Store& store = view.store();
  storage::Manifest manifest = view.manifest();
  manifest.segments.clear();
  manifest.totals = view.totals();
  manifest.set_catalog(view.catalog());
  expect_all(view.manifest(), task);
  if (manifest.format < codec::kFormat) return copy_unchanged(view, directory, task);

  std::vector<storage::NewFile> files;
  for (size_t i = 0; i < view.segments().size(); ++i) {
    const storage::SegmentEntry& entry = view.manifest().segments[i];
    if (entry.is_sealed()) {
      files.push_back(copy_segment(store, entry, directory, task));
      manifest.segments.push_back(entry);
    } else {
      storage::seal_segment(view.segments(), i, view.catalog(),
                            {directory, store.identity(FileKind::sealed, entry.file)}, task)
          .add_to(manifest, files);
    }
  }
  task.check();
  storage::prepare_manifest(directory, manifest);
  for (storage::NewFile& file : files) file.keep();
  storage::swap_manifest(directory);
  task.finish();
}

Usage measure_usage(const storage::Store& store) {
  Usage usage{};
  std::vector<std::string> names = {storage::kManifestName, storage::kLockName};
  for (storage::NumberedFile& file : storage::list_numbered_files(store.directory())) {
    names.push_back(std::move(file.name));
  }
  for (const std::string& name : names) usage.bytes += store.directory().size_of(name).value_or(0);
  for (uint32_t slot = 0; slot < store.control().slots; ++slot) {
    if (store.locks().is_held(slot, storage::LockFile::SlotByte::handle)) ++usage.handles;
  }
  return usage;
}

} // namespace rockchuck::upkeep
