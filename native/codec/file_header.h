// The first bytes of every file. Their layout is the same in every format, so that any release can
// tell a newer file from a damaged one.
#pragma once

#include <array>
#include <optional>

#include "base/bytes.h"

namespace rockchuck::codec {

// The format that this release writes. It reads the earlier ones too.
inline constexpr uint32_t kFormat = 2;

enum class FileKind : uint32_t { manifest = 1, lock = 2, log = 3, live = 4, sealed = 5 };

// Which file of which index this is. Checksums are salted with it, so that a file from elsewhere
// never passes.
struct FileIdentity {
  FileKind kind = FileKind::sealed;
  uint64_t index = 0;
  uint64_t number = 0;

  uint32_t salt(uint64_t place) const;
};

struct FileHeader {
  std::array<char, 8> magic;
  uint32_t format;
  FileKind kind;
  uint64_t index;
  uint64_t number;
  uint32_t unused;
  uint32_t checksum;

  static FileHeader of(const FileIdentity& identity);
  // Throws CORRUPT, or VERSION for a newer format.
  static FileHeader read(Bytes file, FileKind kind, std::string_view path);
  // Empty unless the file has an intact header.
  static std::optional<uint64_t> index_of(Bytes file);
  static FileHeader check(Bytes file, const FileIdentity& expected, std::string_view path);
};

uint32_t checksum(uint32_t salt, Bytes bytes);

} // namespace rockchuck::codec
