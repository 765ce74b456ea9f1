// An open file. Failures are IO errors that name it. Calls may come from several threads.
#pragma once

#include <atomic>

#include "base/buffer.h"

namespace rockchuck::os {

// Syncs do nothing for files that need not outlive a power cut.
enum class Lifetime : uint8_t { durable, temporary };

class File {
public:
  File() = default;
  File(int descriptor, std::string path, Lifetime lifetime)
      : descriptor_(descriptor), lifetime_(lifetime), path_(std::move(path)) {}
  File(File&& other) noexcept { *this = std::move(other); }
  File& operator=(File&& other) noexcept;
  ~File();

  explicit operator bool() const { return descriptor_ >= 0; }
  int descriptor() const { return descriptor_; }
  const std::string& path() const { return path_; }
  Lifetime lifetime() const { return lifetime_; }

  uint64_t size() const;
  // How many names it has: none once it is removed.
  uint64_t links() const;

  // Whether its path still leads to it. A path that may no longer be searched, as after a process
  // gives up its privileges, is trusted for as long as the file has a name.
  bool is_at_its_path() const;

  // Fewer bytes if the file ends first.
  Buffer read(uint64_t offset, size_t size) const;
  Buffer read_all() const { return read(0, size()); }
  void write(uint64_t offset, Bytes bytes) const;
  void write_zeros(uint64_t from, uint64_t to) const;
  // Grows the file from `from` bytes to `to` with blocks of zeros, so that later writes, and stores
  // through a mapping, find room on a full disk.
  void reserve(uint64_t from, uint64_t to) const;
  // Asks a copy-on-write file system to overwrite this new, empty file in place.
  void overwrite_in_place() const;
  void truncate(uint64_t size) const;
  // Starts writing a range to the disk, so that the next sync has less to do.
  void start_sync(uint64_t offset, uint64_t size) const;
  void sync() const;

private:
  int descriptor_ = -1;
  Lifetime lifetime_ = Lifetime::durable;
  std::string path_;
  mutable std::atomic<uint64_t> device_ = 0; // both are found at first need
  mutable std::atomic<uint64_t> inode_ = 0;
};

} // namespace rockchuck::os
