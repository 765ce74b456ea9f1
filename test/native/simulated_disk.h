// Follows, through os::observer, all that is done to one directory, and keeps a DiskState of it.
// It can also fail a sync, or kill the handles. There is one at a time, and it outlives them.
#pragma once

#include <functional>
#include <mutex>
#include <set>

#include "disk_state.h"
#include "os/observer.h"

namespace rockchuck::test {

class SimulatedDisk {
public:
  // Called just before each sync, which is when the most is unsynced. Never by two threads at once.
  using Listener = std::function<void(const DiskState& state, const std::string& moment)>;

  // The directory starts with `image`, all of it synced. If that is empty, the directory's own name
  // is not synced yet.
  SimulatedDisk(std::string path, const Image& image, uint64_t seed, Listener listener);
  SimulatedDisk(const SimulatedDisk&) = delete;
  SimulatedDisk& operator=(const SimulatedDisk&) = delete;
  ~SimulatedDisk();

  // Calls the listener now.
  void report(const std::string& moment);

  // Both count from 1, and happen once.
  void fail_sync_number(size_t number);
  // That change to the disk fails, and so does every call after it until `revive`. A handle that is
  // closed meanwhile therefore leaves what a killed one would.
  void kill_at_change_number(size_t number);
  void kill();
  void revive();
  // Gives other writers the time to queue behind each sync of a log.
  void slow_down_log_syncs();
  bool has_fault_to_come();
  // A handle that is opened by this path is never killed.
  std::string survivor_path() const { return path_ + "/."; }

private:
  struct File {
    DiskState::Inode inode;
    std::string cached;
  };

  static int observe(const os::Event& event);
  int handle(const os::Event& event);
  int sync(const os::Event& event, const std::string& name);
  void change(const os::Event& event, const std::string& name);
  void catch_up_with_mappings();

  std::string path_;
  Random random_;
  Listener listener_;
  DiskState state_;
  std::map<std::string, File> files_; // removed ones too, which may still be open
  std::set<std::string> names_;
  size_t syncs_until_failure_ = 0;
  size_t changes_until_kill_ = 0;
  bool dead_ = false;
};

// Makes a directory that holds the image.
void write_image(const std::string& path, const Image& image);

} // namespace rockchuck::test
