// The names of an index's files. They all begin alike, so a directory can hold other things too.
#pragma once

#include "codec/file_header.h"
#include "os/directory.h"

namespace rockchuck::storage {

inline constexpr const char* kLockName = "rockchuck.lock";
inline constexpr const char* kManifestName = "rockchuck.manifest";
// The next manifest until it is complete, and the last one until the next is published.
inline constexpr const char* kNextManifestName = "rockchuck.manifest.next";
inline constexpr const char* kOldManifestName = "rockchuck.manifest.old";

// For a log, a live segment or a sealed one.
std::string name_of(codec::FileKind kind, uint64_t number);

struct NumberedFile {
  std::string name;
  uint64_t number;
};

std::vector<NumberedFile> list_numbered_files(const os::Directory& directory);

// For a file that the manifest lists: CORRUPT if it is missing.
os::File open_listed(const os::Directory& directory, codec::FileKind kind, uint64_t number,
                     os::Access access);

// A file that is removed again unless it is kept.
class NewFile {
public:
  NewFile(const os::Directory& directory, std::string name)
      : directory_(&directory), name_(std::move(name)), file_(directory.create(name_)) {}
  NewFile(NewFile&& other) noexcept
      : directory_(std::exchange(other.directory_, nullptr)), name_(std::move(other.name_)),
        file_(std::move(other.file_)) {}
  NewFile& operator=(NewFile&&) = delete;
  ~NewFile();

  const os::File& file() const { return file_; }
  void close() { file_ = {}; }
  void keep() { directory_ = nullptr; }

private:
  const os::Directory* directory_;
  std::string name_;
  os::File file_;
};

} // namespace rockchuck::storage
