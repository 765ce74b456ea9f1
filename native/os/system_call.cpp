#include "os/system_call.h"

#include <system_error>

#include "base/error.h"

namespace rockchuck::os {
namespace {

std::string_view advice_for(int error) {
  switch (error) {
  case ENOSPC: return " (ENOSPC). Free some disk space and try again.";
  case EDQUOT: return " (EDQUOT). Free some disk space and try again.";
  case EFBIG: return " (EFBIG). Raise the limit on file size.";
  case EMFILE: return " (EMFILE). Close some files, or raise the limit on open files.";
  case ENFILE: return " (ENFILE). Close some files, or raise the limit on open files.";
  case EACCES: return " (EACCES). Even a reader needs permission to write to the directory.";
  case EPERM: return " (EPERM). Even a reader needs permission to write to the directory.";
  case EROFS: return " (EROFS). Even a reader needs a directory that can be written to.";
  case ENOTDIR: return " (ENOTDIR). An index needs a directory.";
  case ENOENT: return " (ENOENT). Check that the directory has not been removed.";
  case ENOMEM: return " (ENOMEM). Free some memory, or raise the limit on address space.";
  case EIO: return " (EIO). Check the disk.";
  default: return ".";
  }
}

} // namespace

void fail_io(std::string_view action, std::string_view path, int error) {
  fail(Code::io, "Cannot " + std::string(action) + " " + std::string(path) + ": " +
                     std::generic_category().message(error) + std::string(advice_for(error)));
}

} // namespace rockchuck::os
