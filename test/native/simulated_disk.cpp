#include "simulated_disk.h"

#include <thread>

#include "scratch.h"

namespace rockchuck::test {
namespace {

using os::Call;

std::mutex mutex;
SimulatedDisk* current = nullptr;
std::atomic<bool> is_slow = false;

std::string name_in(std::string_view path) {
  return std::string(path.substr(path.rfind('/') + 1));
}

bool counts_down_to_zero(size_t& counter) {
  return counter > 0 && --counter == 0;
}

} // namespace

void write_image(const std::string& path, const Image& image) {
  std::filesystem::create_directory(path);
  for (const auto& [name, bytes] : image) write_file(std::filesystem::path(path) / name, bytes);
}

SimulatedDisk::SimulatedDisk(std::string path, const Image& image, uint64_t seed, Listener listener)
    : path_(std::move(path)), random_(seed), listener_(std::move(listener)) {
  for (const auto& [name, bytes] : image) {
    change({Call::create, name}, name);
    change({Call::write, name, 0, bytes_of(bytes)}, name);
    state_.sync(files_[name].inode);
  }
  if (!image.empty()) {
    write_image(path_, image);
    state_.sync_directory();
    state_.sync_parent();
  }
  const std::lock_guard lock(mutex);
  current = this;
  os::observer = observe;
}

SimulatedDisk::~SimulatedDisk() {
  os::observer = nullptr;
  is_slow = false;
  const std::lock_guard lock(mutex);
  current = nullptr;
}

void SimulatedDisk::report(const std::string& moment) {
  const std::lock_guard lock(mutex);
  catch_up_with_mappings();
  listener_(state_, moment);
}

void SimulatedDisk::fail_sync_number(size_t number) {
  const std::lock_guard lock(mutex);
  syncs_until_failure_ = number;
}

void SimulatedDisk::kill_at_change_number(size_t number) {
  const std::lock_guard lock(mutex);
  changes_until_kill_ = number;
}

void SimulatedDisk::kill() {
  const std::lock_guard lock(mutex);
  dead_ = true;
}

void SimulatedDisk::revive() {
  const std::lock_guard lock(mutex);
  dead_ = false;
}

bool SimulatedDisk::has_fault_to_come() {
  const std::lock_guard lock(mutex);
  return syncs_until_failure_ + changes_until_kill_ > 0;
}

void SimulatedDisk::slow_down_log_syncs() {
  is_slow = true;
}

int SimulatedDisk::observe(const os::Event& event) {
  if (is_slow && event.call == Call::sync && event.path.ends_with(".log")) {
    std::this_thread::sleep_for(std::chrono::milliseconds(3));
  }
  const std::lock_guard lock(mutex);
  return current != nullptr ? current->handle(event) : 0;
}

int SimulatedDisk::handle(const os::Event& event) {
  const std::string name = name_in(event.path);
  const bool is_parent = name == ".." || event.path == path_.substr(0, path_.rfind('/'));
  // The kernel releases a dead process's locks.
  if (!(is_parent || event.path.starts_with(path_)) || event.call == Call::unlock) return 0;
  const bool is_change = event.call != Call::open && event.call != Call::read &&
                         event.call != Call::map && event.call != Call::lock;
  if (event.path != survivor_path() && !event.path.starts_with(survivor_path() + "/")) {
    if (is_change && counts_down_to_zero(changes_until_kill_)) dead_ = true;
    if (dead_) return EIO;
  }
  if (event.call == Call::sync || event.call == Call::sync_directory) {
    return sync(event, is_parent ? ".." : name);
  }
  if (is_change) change(event, name);
  return 0;
}

int SimulatedDisk::sync(const os::Event& event, const std::string& name) {
  catch_up_with_mappings();
  listener_(state_, "before the sync of " + name);
  if (counts_down_to_zero(syncs_until_failure_)) {
    if (event.call == Call::sync) state_.fail_sync(files_.at(name).inode, random_);
    return EIO;
  }
  if (event.call == Call::sync) {
    state_.sync(files_.at(name).inode);
  } else if (name == "..") {
    state_.sync_parent();
  } else {
    state_.sync_directory();
  }
  return 0;
}

void SimulatedDisk::change(const os::Event& event, const std::string& name) {
  if (event.call == Call::create) {
    if (names_.insert(name).second) files_[name] = {state_.create(name), ""};
  } else if (event.call == Call::remove) {
    if (names_.erase(name) > 0) state_.remove(name, files_.at(name).inode);
  } else if (event.call == Call::rename) {
    const std::string target = name_in(event.target);
    names_.erase(name);
    names_.insert(target);
    state_.rename(name, target, (files_[target] = files_.at(name)).inode);
  } else {
    auto& [inode, cached] = files_.at(name);
    const size_t end = event.offset + event.bytes.size();
    cached.resize(event.call == Call::truncate ? end : std::max(end, cached.size()));
    std::ranges::copy(event.bytes, &cached[event.offset]);
    state_.dirty(inode, cached, event.offset, end);
  }
}

// Stores into a mapping make no calls, so they are found by comparing.
void SimulatedDisk::catch_up_with_mappings() {
  constexpr size_t kPage = DiskState::kPageBytes;
  for (const std::string& name : names_) {
    if (!name.ends_with(".lock") && !name.ends_with(".live")) continue;
    auto& [inode, cached] = files_.at(name);
    const std::string actual = read_file(path_ + "/" + name);
    for (size_t at = 0; at + kPage <= std::min(actual.size(), cached.size()); at += kPage) {
      if (cached.compare(at, kPage, actual, at, kPage) == 0) continue;
      cached.replace(at, kPage, actual, at, kPage);
      state_.dirty(inode, cached, at, at + kPage);
    }
  }
}

} // namespace rockchuck::test
