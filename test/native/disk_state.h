// What a disk holds of one directory, and what it may or may not hold if the power is cut now.
//
// It promises no more than POSIX and the hardware do. Until a file is synced, each 512-byte sector
// may hold any version that it has had since the last sync, and the file may have any of its sizes.
// Until the directory is synced, any of its creations, removals and renames may be lost, each
// whatever became of the others. Until its parent is, the directory itself may be.
//
// Copies share their pages.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "random.h"

namespace rockchuck::test {

// The contents of files, by name.
using Image = std::map<std::string, std::string>;

class DiskState {
public:
  static constexpr size_t kPageBytes = 4096;
  using Inode = size_t;

  Inode create(const std::string& name);
  void rename(const std::string& from, const std::string& to, Inode inode);
  void remove(const std::string& name, Inode inode);
  void sync_directory();
  void sync_parent() { in_parent_ = true; }

  // `cached` is the whole file as processes now see it.
  void dirty(Inode inode, std::string_view cached, size_t begin, size_t end);
  void sync(Inode inode);
  // As Linux does: the newest page and some others are not written, yet all count as clean, so no
  // later sync writes them unless they are written to again.
  void fail_sync(Inode inode, Random& random);

  // Each unsynced thing survives with this chance in 100.
  Image after_cut(unsigned survival, Random& random) const;

private:
  using Page = std::shared_ptr<const std::string>;
  struct File {
    std::map<size_t, Page> synced;
    std::vector<std::pair<size_t, Page>> unsynced; // oldest first
    std::vector<size_t> sizes{0};                  // the synced one first
  };
  struct NameChange {
    std::string from; // empty for a creation
    std::string to;   // empty for a removal
    Inode inode;

    void apply(std::map<std::string, Inode>& names) const;
  };

  std::vector<File> files_;
  std::map<std::string, Inode> names_;
  std::vector<NameChange> unsynced_names_;
  bool in_parent_ = false;
};

} // namespace rockchuck::test
