// Creating, opening and destroying an index, all under LockByte::open.
#include <random>
#include <set>

#include "index/patience.h"
#include "index/recovery.h"
#include "index/store.h"

namespace rockchuck::index {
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
  manifest.index = uint64_t{random()} << 32 | random();
  manifest.rules = {options.store_text.value_or(true), options.fold_accents.value_or(true)};
  segment::Catalog catalog;
  for (const std::string& name : options.keywords.value_or(std::vector<std::string>())) {
    if (name.size() > limits::kNameBytes) fail_limit("A field's name", limits::kNameBytes, "bytes");
    if (!catalog.find(name)) catalog.define(name, FieldKind::keyword);
    if (catalog.fields().size() > limits::kFields)
      fail_limit("keywords", limits::kFields, "fields");
  }
  manifest.set_catalog(catalog);
  prepare_manifest(directory, manifest);
  swap_manifest(directory);
  return manifest;
}

void check_fixed_options(const Manifest& manifest, const Options& options,
                         const std::string& path) {
  const auto refuse = [&](const char* name, const std::string& actual) {
    fail(Code::mismatch, "The index in " + path + " was made with " + name + ": " + actual +
                             ", which cannot change. Leave the option out, or make a new index.");
  };
  const auto check_flag = [&](const char* name, bool actual, std::optional<bool> given) {
    if (given.value_or(actual) != actual) refuse(name, actual ? "true" : "false");
  };
  check_flag("store", manifest.rules.store_text, options.store_text);
  check_flag("foldAccents", manifest.rules.fold_accents, options.fold_accents);
  if (!options.keywords) return;
  std::set<std::string> actual;
  const segment::Catalog catalog = manifest.catalog(path);
  for (const segment::Field& field : catalog.fields()) {
    if (field.kind == FieldKind::keyword) actual.insert(field.name);
  }
  if (actual == std::set<std::string>(options.keywords->begin(), options.keywords->end())) return;
  std::string names;
  for (const std::string& name : actual) names += (names.empty() ? "" : ", ") + quote(name);
  refuse("keywords", "[" + names + "]");
}

// Empty if the file was removed while we waited, which `destroy` does.
ByteLock wait_for_open_lock(const LockFile& locks, const Patience& patience,
                            std::string_view path) {
  for (;; patience.pause("opening", path)) {
    if (ByteLock lock = locks.try_lock(LockByte::open)) {
      return locks.is_removed() ? ByteLock() : std::move(lock);
    }
  }
}

} // namespace

Store::Store(const std::string& path, Options options) : options_(std::move(options)) {
  const ByteLock opening = lock_for_opening(path);
  std::optional<Manifest> manifest;
  if (locks_->held_elsewhere(LockByte::alive)) {
    manifest = Manifest::read(directory());
    if (!manifest) fail_no_manifest(directory());
    locks_->join(manifest->index);
  } else {
    manifest = open_first();
  }
  check_fixed_options(*manifest, options_, path);
  index_ = manifest->index;
  rules_ = manifest->rules;
  manifest_ = std::make_shared<const Manifest>(std::move(*manifest));
  directory_->claim();
  alive_ = locks_->try_lock(LockByte::alive, ByteLock::Mode::shared);
  if (!options_.read_only) writable_ = locks_->try_lock(LockByte::writable, ByteLock::Mode::shared);
}

ByteLock Store::lock_for_opening(const std::string& path) {
  const bool may_create = !options_.must_exist && !options_.read_only;
  // Opening takes the lock for moments only, so even a handle that never waits to write waits here.
  const Patience patience(
      std::max<std::chrono::milliseconds>(options_.lock_timeout, kLeastOpeningWait));
  for (;;) {
    directory_ = may_create ? Directory::make(path) : Directory::open(path);
    if (!directory_ || (!may_create && !has_index(*directory_))) fail_not_found(path);
    if (directory_->on_network()) {
      fail(Code::io, path + " is on a network file system, where processes cannot share memory "
                            "or trust locks. Keep the index on a local disk.");
    }
    // A newer format must be refused before anything is touched.
    Manifest::read(*directory_);
    locks_ = std::make_unique<LockFile>(*directory_);
    if (ByteLock lock = wait_for_open_lock(*locks_, patience, path)) return lock;
  }
}

Manifest Store::open_first() {
  std::optional<Manifest> manifest = Manifest::read(directory());
  if (manifest) {
    // Handles whose lock file was removed would not exclude us. One that is just ending lets go
    // soon.
    for (const Patience patience(kLeastOpeningWait); directory_->claimed_elsewhere();) {
      patience.pause("holding a removed lock file of", path());
    }
  } else if (has_index(directory()) || locks_->belonged_to_an_index()) {
    fail_no_manifest(directory());
  } else if (options_.must_exist || options_.read_only) {
    fail_not_found(path());
  } else {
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
  for (const Patience patience(kLeastOpeningWait);;) {
    const LockFile locks(*directory);
    const ByteLock opening = wait_for_open_lock(locks, patience, path);
    if (!opening) continue;
    if (locks.held_elsewhere(LockByte::alive)) {
      fail(Code::busy, "The index in " + path + " is open. Close every handle on it first.");
    }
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

} // namespace rockchuck::index
