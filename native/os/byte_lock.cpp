#include "os/byte_lock.h"

#include <fcntl.h>

#include "os/system_call.h"

#if defined(__APPLE__) && !defined(F_OFD_SETLK)
// In the kernel since macOS 10.13, but not in every SDK's headers.
#define F_OFD_SETLK 90
#define F_OFD_GETLK 92
#endif

namespace rockchuck::os {
namespace {

struct flock request(uint64_t byte, short type) {
  struct flock lock{};
  lock.l_type = type;
  lock.l_whence = SEEK_SET;
  lock.l_start = static_cast<off_t>(byte);
  lock.l_len = 1;
  return lock;
}

int set(const File& file, uint64_t byte, short type) {
  struct flock lock = request(byte, type);
  return try_call({type == F_UNLCK ? Call::unlock : Call::lock, file.path(), byte},
                  [&] { return fcntl(file.descriptor(), F_OFD_SETLK, &lock); });
}

} // namespace

ByteLock::ByteLock(const File& file, uint64_t byte, Mode mode) : byte_(byte) {
  if (set(file, byte, mode == Mode::shared ? F_RDLCK : F_WRLCK) == 0) {
    file_ = &file;
  } else if (errno != EAGAIN && errno != EACCES) {
    fail_io("lock", file.path(), errno);
  }
}

ByteLock::~ByteLock() {
  if (file_ != nullptr) set(*file_, byte_, F_UNLCK);
}

bool ByteLock::held_elsewhere(const File& file, uint64_t byte) {
  struct flock lock = request(byte, F_WRLCK);
  if (fcntl(file.descriptor(), F_OFD_GETLK, &lock) != 0) fail_io("lock", file.path(), errno);
  return lock.l_type != F_UNLCK;
}

} // namespace rockchuck::os
