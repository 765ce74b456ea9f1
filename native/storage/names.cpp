#include "storage/names.h"

#include <charconv>
#include <tuple>

#include "base/error.h"

namespace rockchuck::storage {
namespace {

using codec::FileKind;

constexpr std::string_view kPrefix = "rockchuck-";

} // namespace

std::string name_of(FileKind kind, uint64_t number) {
  constexpr size_t kLeastDigits = 8;
  const std::string digits = std::to_string(number);
  const char* suffix = kind == FileKind::log ? ".log" : kind == FileKind::live ? ".live" : ".seg";
  return std::string(kPrefix) +
         std::string(kLeastDigits - std::min(kLeastDigits, digits.size()), '0') + digits + suffix;
}

std::vector<NumberedFile> list_numbered_files(const os::Directory& directory) {
  std::vector<NumberedFile> files;
  for (const std::string& name : directory.list()) {
    if (!name.starts_with(kPrefix)) continue;
    uint64_t number = 0;
    std::from_chars(name.data() + kPrefix.size(), name.data() + name.size(), number);
    for (const FileKind kind : {FileKind::log, FileKind::live, FileKind::sealed}) {
      if (name == name_of(kind, number)) files.push_back({name, number});
    }
  }
  return files;
}

os::File open_listed(const os::Directory& directory, FileKind kind, uint64_t number,
                     os::Access access) {
  const std::string name = name_of(kind, number);
  os::File file = directory.open(name, access);
  if (!file) fail_corrupt(directory.path_of(name), "it is missing");
  return file;
}

// A file that cannot be removed now is one that no manifest lists. The reclaimer tries again, and
// reports it if it fails too.
NewFile::~NewFile() {
  if (directory_ != nullptr) std::ignore = failure_of([&] { directory_->remove(name_); });
}

} // namespace rockchuck::storage
