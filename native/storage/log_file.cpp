#include "storage/log_file.h"

#include "base/error.h"

namespace rockchuck::storage {

void write_again(const os::File& file, uint64_t begin, uint64_t end) {
  if (begin < end) file.write(begin, file.read(begin, end - begin).view());
}

void LogFile::sync(uint64_t end) {
  const std::lock_guard lock(mutex_);
  const uint64_t written = state_.written(identity_);
  const uint64_t synced = state_.synced(identity_);
  if (synced == 0 || synced >= std::min(end, written)) return;
  try {
    write_again(file_, synced, written_at_opening_);
    file_.sync();
  } catch (const Error&) {
    state_.record_failed_sync(identity_);
    throw;
  }
  if (!state_.record_sync(identity_, written)) {
    fail(Code::io,
         "Cannot sync " + file_.path() + ": an earlier sync of it failed. Check the disk.");
  }
}

} // namespace rockchuck::storage
