#include "os/file.h"

#include <array>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/system_call.h"

namespace rockchuck::os {
namespace {

struct stat status_of(const File& file) {
  struct stat status{};
  if (fstat(file.descriptor(), &status) != 0) fail_io("examine", file.path(), errno);
  return status;
}

} // namespace

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(lifetime_, other.lifetime_);
  std::swap(path_, other.path_);
  inode_ = other.inode_ = 0;
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

uint64_t File::size() const {
  return static_cast<uint64_t>(status_of(*this).st_size);
}

uint64_t File::links() const {
  return status_of(*this).st_nlink;
}

bool File::is_at_its_path() const {
  if (inode_ == 0) {
    const struct stat own = status_of(*this);
    device_ = own.st_dev;
    inode_ = own.st_ino;
  }
  struct stat found{};
  if (stat(path_.c_str(), &found) != 0) return errno == EACCES && links() > 0;
  return found.st_ino == inode_ && static_cast<uint64_t>(found.st_dev) == device_;
}

Buffer File::read(uint64_t offset, size_t size) const {
  Buffer bytes;
  bytes.resize(size);
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t count = call("read", {Call::read, path_, offset + done}, [&] {
      return pread(descriptor_, &bytes[done], bytes.size() - done,
                   static_cast<off_t>(offset + done));
    });
    if (count == 0) bytes.resize(done);
    done += static_cast<size_t>(count);
  }
  return bytes;
}

void File::write(uint64_t offset, Bytes bytes) const {
  while (!bytes.empty()) {
    const auto count = static_cast<size_t>(call("write", {Call::write, path_, offset, bytes}, [&] {
      return pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    }));
    offset += count;
    bytes = bytes.subspan(count);
  }
}

void File::write_zeros(uint64_t from, uint64_t to) const {
  static const std::array<uint8_t, size_t{64} << 10> zeros{};
  for (; from < to; from += zeros.size()) {
    write(from, Bytes(zeros).first(std::min<uint64_t>(zeros.size(), to - from)));
  }
}

void File::reserve(uint64_t from, uint64_t to) const {
#ifdef __linux__
  const int result = try_call({Call::reserve, path_, to}, [&] {
    return fallocate(descriptor_, 0, static_cast<off_t>(from), static_cast<off_t>(to - from));
  });
  if (result == 0) return;
  if (errno != EOPNOTSUPP) fail_io("grow", path_, errno);
#endif
  write_zeros(from, to);
}

void File::overwrite_in_place() const {
#ifdef __linux__
  // FS_IOC_GETFLAGS, FS_NOCOW_FL and FS_IOC_SETFLAGS, which replaces all the flags. File systems
  // that never copy on write refuse it.
  int flags = 0;
  if (ioctl(descriptor_, _IOR('f', 1, long), &flags) != 0) return;
  flags |= 0x00800000;
  ioctl(descriptor_, _IOW('f', 2, long), &flags);
#endif
}

void File::truncate(uint64_t size) const {
  call("truncate", {Call::truncate, path_, size},
       [&] { return ftruncate(descriptor_, static_cast<off_t>(size)); });
}

void File::start_sync([[maybe_unused]] uint64_t offset, [[maybe_unused]] uint64_t size) const {
#ifdef __linux__
  if (lifetime_ == Lifetime::temporary) return;
  sync_file_range(descriptor_, static_cast<off_t>(offset), static_cast<off_t>(size),
                  SYNC_FILE_RANGE_WRITE);
#endif
}

void File::sync() const {
  if (lifetime_ == Lifetime::temporary) return;
  call("sync", {Call::sync, path_}, [&] {
#ifdef __APPLE__
    return fcntl(descriptor_, F_FULLFSYNC);
#else
    return fdatasync(descriptor_);
#endif
  });
}

} // namespace rockchuck::os
