#include "storage/recovery.h"

#include "log/records.h"
#include "storage/store.h"

namespace rockchuck::storage {
namespace {

using codec::FileKind;

void make_durable(const os::Directory& directory, const SegmentEntry& entry, uint64_t begin,
                  uint64_t end) {
  const os::File log = open_listed(directory, FileKind::log, entry.file, os::Access::write);
  write_again(log, begin, end);
  log.sync();
}

LogContents rebuild(const os::Directory& directory, const Manifest& manifest,
                    const SegmentEntry& entry, LogBounds bounds) {
  const os::File log = open_listed(directory, FileKind::log, entry.file, os::Access::read);
  const std::string name = name_of(FileKind::live, entry.file);
  directory.remove(name);
  NewFile live(directory, name);
  live.file().overwrite_in_place();
  const os::Mapping memory(live.file(), kLiveCapacity, os::Access::write);
  live::Builder builder(memory.bytes(), &live.file(), manifest.rules);
  builder.format({FileKind::live, manifest.index, entry.file});
  segment::Catalog catalog = manifest.catalog(directory.path_of(kManifestName));
  const LogContents contents = replay_log(log, manifest.index, entry, bounds, [&](Bytes ops) {
    check_commit({ops, log.path()}, catalog);
    builder.apply({ops, log.path()});
  });
  // What is about to be shown must not be lost later.
  if (entry.state == SegmentEntry::State::tail && contents.end > bounds.synced) {
    make_durable(directory, entry, bounds.synced, contents.end);
  }
  live.keep();
  return contents;
}

} // namespace

void check_commit(ByteReader ops, segment::Catalog& catalog) {
  while (!ops.done()) {
    const Bytes before = ops.rest();
    const log::Op op = log::read_op(ops);
    if (op.kind == log::OpKind::field && !catalog.find(op.name)) {
      catalog.apply_ops({ops.taken_since(before), ops.file()});
    }
    if (op.kind != log::OpKind::document) continue;
    for (ByteReader record(op.value, ops.file()); !record.done();) {
      const segment::Item item = segment::read_item(record);
      if (!item.is_value()) continue;
      if (item.field >= catalog.fields().size() ||
          item.tag != segment::tag_of(catalog.fields()[item.field].kind, item.is_list())) {
        fail_corrupt(ops.file(), "a value does not have the kind of its field");
      }
    }
  }
}

LogContents replay_log(const os::File& log, uint64_t index, const SegmentEntry& entry,
                       LogBounds bounds, Callback<void(Bytes ops)> apply) {
  if (entry.state == SegmentEntry::State::frozen) bounds = {entry.bytes, entry.bytes};
  const Buffer bytes = log.read(0, std::min(log.size(), bounds.limit));
  LogContents contents{};
  contents.end = log::read_records(bytes.view(), {FileKind::log, index, entry.file}, log.path(),
                                   bounds.synced, [&](Bytes ops) {
                                     if (++contents.commits > live::kMaxCommits)
                                       fail_corrupt(log.path(), "it is too long");
                                     apply(ops);
                                   });
  return contents;
}

void recover(const os::Directory& directory, LockFile& locks, const Manifest& manifest,
             bool read_only) {
  uint64_t next_file = manifest.next_file;
  std::vector<std::string> orphans;
  for (NumberedFile& file : list_numbered_files(directory)) {
    next_file = std::max(next_file, file.number + 1);
    if (!manifest.lists(file.number)) orphans.push_back(std::move(file.name));
  }
  for (const std::string& name : orphans) {
    // An empty file may be another user's, who was killed before passing it on to us.
    if (directory.size_of(name) == 0) continue;
    const os::File file = directory.open(name, os::Access::read);
    const std::optional<uint64_t> owner =
        codec::FileHeader::index_of(file.read(0, sizeof(codec::FileHeader)).view());
    if (owner && *owner != manifest.index) {
      fail_corrupt(file.path(), "it and rockchuck.manifest belong to different indexes");
    }
  }
  // Nothing is removed on the word of a manifest whose own files are not all here: it may be
  // another index's, or an old copy.
  for (const SegmentEntry& entry : manifest.segments) {
    if (orphans.empty()) break;
    const FileKind kind = entry.is_sealed() ? FileKind::sealed : FileKind::log;
    const os::File file = open_listed(directory, kind, entry.file, os::Access::read);
    codec::FileHeader::check(file.read(0, sizeof(codec::FileHeader)).view(),
                             {kind, manifest.index, entry.file}, file.path());
  }
  for (const char* name : {kOldManifestName, kNextManifestName}) {
    if (directory.size_of(name)) orphans.emplace_back(name);
  }
  // The last writer may have died before it synced its rename; if so it left the old manifest.
  if (!orphans.empty()) directory.sync();
  for (const std::string& name : orphans) {
    if (!read_only) directory.remove(name);
  }

  LogContents tail{};
  for (const SegmentEntry& entry : manifest.segments) {
    if (entry.is_sealed()) continue;
    tail = rebuild(directory, manifest, entry,
                   locks.bounds_left_for({FileKind::log, manifest.index, entry.file}));
  }
  locks.reset(manifest.index);
  Control& control = locks.control();
  control.next_file = next_file;
  const SegmentEntry* last = manifest.tail();
  control.commits.recover({last != nullptr ? tail.commits : 0, manifest.generation});
  if (last != nullptr)
    control.commits.recover_tail({FileKind::log, manifest.index, last->file}, tail.end);
}

} // namespace rockchuck::storage
