#include "storage/store.h"

#include "live/live_segment.h"

namespace rockchuck::storage {
namespace {

using codec::FileKind;

template <class T, class Open>
std::shared_ptr<T> cached(std::mutex& mutex, std::map<uint64_t, std::weak_ptr<T>>& cache,
                          uint64_t number, Open open) {
  const std::lock_guard lock(mutex);
  if (auto known = cache[number].lock()) return known;
  std::erase_if(cache, [](const auto& entry) { return entry.second.expired(); });
  std::shared_ptr<T> opened = open();
  cache[number] = opened;
  return opened;
}

} // namespace

// The manifest on disk is ahead of the published generation from the writer's rename until it
// publishes, which may be never. For that time it keeps a copy of the old one.
std::shared_ptr<const Manifest> Store::manifest_at(uint64_t generation) {
  {
    const std::lock_guard lock(mutex_);
    if (manifest_->generation == generation) return manifest_;
  }
  const auto has_moved_on = [&] { return commits().published().generation != generation; };
  std::optional<Manifest> found = Manifest::read(directory());
  try {
    if (found && found->generation > generation && !has_moved_on()) {
      found = Manifest::read(directory(), kOldManifestName);
    }
  } catch (const Error&) {
    if (!has_moved_on()) throw;
  }
  if (found && found->generation == generation && found->index == index_) {
    auto manifest = std::make_shared<const Manifest>(std::move(*found));
    remember(manifest);
    return manifest;
  }
  if (has_moved_on()) return nullptr;
  fail_corrupt(directory().path_of(kManifestName), "it was removed or replaced while in use");
}

std::shared_ptr<const Manifest> Store::published_manifest() {
  for (;;) {
    if (auto manifest = manifest_at(commits().published().generation)) return manifest;
  }
}

void Store::remember(std::shared_ptr<const Manifest> manifest) {
  const std::lock_guard lock(mutex_);
  if (manifest->generation > manifest_->generation) manifest_ = std::move(manifest);
}

std::shared_ptr<const sealed::SealedSegment> Store::open_sealed(const SegmentEntry& entry) const {
  const os::File file = open_listed(directory(), FileKind::sealed, entry.file, os::Access::read);
  if (file.size() != entry.bytes) {
    fail_corrupt(file.path(), "it has " + std::to_string(file.size()) + " bytes where " +
                                  kManifestName + " expects " + std::to_string(entry.bytes));
  }
  os::Mapping mapping(file, entry.bytes, os::Access::read);
  const Bytes bytes = mapping.bytes();
  return std::make_shared<const sealed::SealedSegment>(std::move(mapping), bytes,
                                                       identity(FileKind::sealed, entry.file),
                                                       file.path(), entry.placement);
}

std::shared_ptr<const sealed::SealedSegment> Store::sealed_segment(const SegmentEntry& entry) {
  return cached(mutex_, sealed_, entry.file, [&] { return open_sealed(entry); });
}

std::shared_ptr<const os::Mapping> Store::live_memory(const SegmentEntry& entry) {
  return cached(mutex_, live_, entry.file, [&] {
    const os::File file = open_listed(directory(), FileKind::live, entry.file, os::Access::read);
    return std::make_shared<const os::Mapping>(live::map_segment(
        file, kLiveCapacity, os::Access::read, identity(FileKind::live, entry.file)));
  });
}

std::shared_ptr<LogFile> Store::log_file(uint64_t number) {
  return cached(mutex_, logs_, number, [&]() -> std::shared_ptr<LogFile> {
    os::File file = directory().open(name_of(FileKind::log, number), os::Access::write);
    if (!file) return nullptr;
    return std::make_shared<LogFile>(std::move(file), identity(FileKind::log, number), commits());
  });
}

void Store::sync_log(uint64_t number) {
  if (const std::shared_ptr<LogFile> log = log_file(number)) log->sync();
}

void Store::report(const Failure& failure) {
  // Work that was cancelled, or that found another handle at work, is only put off. The writes of a
  // handle whose index has gone say so themselves.
  if (failure.code == Code::aborted || failure.code == Code::busy || !locks_->is_at_its_path())
    return;
  control().last_failure.set(failure);
  const uint32_t bit = 1U << static_cast<uint8_t>(failure.code);
  if ((reported_codes_.fetch_or(bit) & bit) == 0 && options_.on_failure)
    options_.on_failure(failure);
}

bool Store::stop_writing() {
  writable_ = {};
  return !locks_->held_elsewhere(LockByte::writable);
}

} // namespace rockchuck::storage
