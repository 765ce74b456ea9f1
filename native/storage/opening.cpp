// Creating, opening and destroying an index, all under LockByte::open.
#include <random>

#include "storage/backoff.h"
#include "storage/recovery.h"
#include "storage/store.h"

namespace rockchuck::storage {
namespace {

using os::ByteLock;
using os::Directory;
using segment::FieldKind;

constexpr std::chrono::seconds kLeastOpeningWait{5};

[[noreturn]] void fail_not_found(const std::string& path) {
  fail(Code::not_found,
       "There is no index in " + path +
           ". Check the path, or open it without mustExist or readOnly to make one.");
}

[[noreturn]] void fail_no_manifest(const Directory& directory) {
  fail_corrupt(directory.path_of(kManifestName), "it is missing");
}

bool has_index(const Directory& directory) {
  return directory.open(kManifestName, os::Access::read) || !list_numbered_files(directory).empty();
}

Manifest create_index(const Directory& directory, const Options& options) {
  Manifest manifest;
  std::random_device random;
  manifest.lineage = manifest.index = uint64_t{random()} << 32 | random();
  manifest.rules = {options.store_text.value_or(true), options.fold_accents.value_or(true)};
  segment::Catalog catalog;
  for (const std::string_view name : missing_keywords(catalog, options.keywords)) {
    catalog.define(name, FieldKind::keyword);
  }
  manifest.set_catalog(catalog);
  prepare_manifest(directory, manifest);
  swap_manifest(directory);
  return manifest;
}

void check_fixed_options(const Manifest& manifest, const Options& options,
                         const std::string& path) {
  const auto check = [&](const char* name, bool actual, std::optional<bool> given,
                         const char* remedy) {
    if (given.value_or(actual) == actual) return;
    fail(Code::mismatch,
         "The index in " + path + " was made with " + name + ": " + (actual ? "true" : "false") +
             ", which open cannot change. Leave the option out, or " + remedy + ".");
  };
  check("store", manifest.rules.store_text, options.store_text, "make a new index");
  check("foldAccents", manifest.rules.fold_accents, options.fold_accents, "give it to reindex");
}

// Handles whose lock file was removed exclude nobody, and would remove another index's files as
// their own. One that is just ending lets go soon.
void wait_for_strays(const Directory& directory) {
  for (const Backoff backoff(kLeastOpeningWait); directory.claimed_elsewhere();) {
    backoff.pause("holding a removed lock file of", directory.path());
  }
}

} // namespace

Store::Store(const std::string& path, Options options) : options_(std::move(options)) {
  std::optional<Manifest> manifest;
  for (const Backoff backoff(kLeastOpeningWait); !manifest;) {
    opening_ = {};
    manifest = lock_for_opening(path) ? open_first() : join(backoff);
  }
  check_fixed_options(*manifest, options_, path);
  index_ = manifest->index;
  manifest_ = std::make_shared<const Manifest>(std::move(*manifest));
  directory_->claim();
  if (!must_migrate()) finish_opening();
}

// Sharing the lock lets others join from now on, even if this process is stopped before it lets go.
void Store::finish_opening() {
  const ByteLock exclusive = std::exchange(opening_, {});
  const ByteLock joinable = locks_->try_lock(LockByte::open, ByteLock::Mode::shared);
  alive_ = locks_->try_lock(LockByte::alive, ByteLock::Mode::shared);
  if (!options_.read_only) writable_ = locks_->try_lock(LockByte::writable, ByteLock::Mode::shared);
}

// Empty if this handle must migrate the index, which it can do only once the others have closed.
std::optional<Manifest> Store::join(const Backoff& backoff) {
  std::optional<Manifest> manifest = Manifest::read(directory());
  if (!manifest) fail_no_manifest(directory());
  locks_->join(manifest->index);
  if (options_.read_only || manifest->format == codec::kFormat) return manifest;
  opening_ = {};
  if (backoff.is_over()) {
    fail(Code::busy, "The index in " + path() + " must be migrated to format " +
                         std::to_string(codec::kFormat) +
                         " before it is written to, and other handles have it open. Close them, "
                         "and open it for writing first.");
  }
  std::this_thread::sleep_for(Backoff::kLongestPause);
  return std::nullopt;
}

// Takes `opening_`, and returns whether this is the first handle.
// Handles that join an open index share the lock, so one that is stopped here holds up no other.
bool Store::lock_for_opening(const std::string& path) {
  const bool may_create = !options_.must_exist && !options_.read_only;
  // Opening takes the lock for moments only, so even a handle that never waits to write waits here.
  const Backoff backoff(
      std::max<std::chrono::milliseconds>(options_.lock_timeout, kLeastOpeningWait));
  const auto lifetime = options_.temporary ? os::Lifetime::temporary : os::Lifetime::durable;
  for (;;) {
    directory_ = may_create ? Directory::make(path, lifetime) : Directory::open(path, lifetime);
    if (!directory_ || (!may_create && !has_index(*directory_))) fail_not_found(path);
    if (directory_->on_network()) {
      fail(Code::io, path + " is on a network file system, where processes cannot share memory "
                            "or trust locks. Keep the index on a local disk.");
    }
    // A newer format must be refused before anything is touched.
    Manifest::read(*directory_);
    locks_ = std::make_unique<LockFile>(*directory_);
    for (;; backoff.pause("opening", path)) {
      const bool joins = locks_->held_elsewhere(LockByte::alive);
      ByteLock lock = locks_->try_lock(LockByte::open,
                                       joins ? ByteLock::Mode::shared : ByteLock::Mode::exclusive);
      // By `destroy`, while we waited.
      if (locks_->is_removed()) break;
      if (lock && joins == locks_->held_elsewhere(LockByte::alive)) {
        opening_ = std::move(lock);
        return !joins;
      }
    }
  }
}

Manifest Store::open_first() {
  wait_for_strays(directory());
  std::optional<Manifest> manifest = Manifest::read(directory());
  const bool was_opened = locks_->belonged_to_an_index();
  if (manifest) {
    // Its maker may have died before syncing its name.
    if (!was_opened) directory().sync();
  } else if (was_opened || has_index(directory())) {
    fail_no_manifest(directory());
  } else if (options_.must_exist || options_.read_only) {
    fail_not_found(path());
  } else {
    directory().sync_parent();
    manifest = create_index(directory(), options_);
  }
  recover(directory(), *locks_, *manifest, options_.read_only);
  return std::move(*manifest);
}

bool exists(const std::string& path) {
  const std::optional<Directory> directory = Directory::open(path);
  return directory && has_index(*directory);
}

void destroy(const std::string& path) {
  const std::optional<Directory> directory = Directory::open(path);
  if (!directory || !(has_index(*directory) || directory->open(kLockName, os::Access::read)))
    return;
  try {
    Manifest::read(*directory);
  } catch (const Error& error) {
    if (error.code() != Code::corrupt) throw;
  }
  for (const Backoff backoff(kLeastOpeningWait);; backoff.pause("opening", path)) {
    const LockFile locks(*directory);
    const ByteLock opening = locks.try_lock(LockByte::open);
    if (locks.held_elsewhere(LockByte::alive)) {
      fail(Code::busy, "The index in " + path + " is open. Close every handle on it first.");
    }
    if (!opening || locks.is_removed()) continue;
    wait_for_strays(*directory);
    locks.file().truncate(0);
    remove_files(*directory);
    return directory->sync();
  }
}

void remove_files(const Directory& directory) {
  for (const NumberedFile& file : list_numbered_files(directory)) directory.remove(file.name);
  for (const char* name : {kNextManifestName, kOldManifestName, kManifestName, kLockName}) {
    directory.remove(name);
  }
}

} // namespace rockchuck::storage
