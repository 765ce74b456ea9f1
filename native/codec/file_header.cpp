#include "codec/file_header.h"

#include "base/error.h"
#include "base/hash.h"
#include "simd/kernels.h"

namespace rockchuck::codec {
namespace {

constexpr std::array<char, 8> kMagic = {'R', 'O', 'C', 'K', 'C', 'H', 'K', '\n'};

uint32_t checksum_of(const FileHeader& header) {
  return checksum(0, object_bytes(header).first(offsetof(FileHeader, checksum)));
}

} // namespace

uint32_t checksum(uint32_t salt, Bytes bytes) {
  return simd::kernels.crc32c(salt, bytes.data(), bytes.size());
}

uint32_t FileIdentity::salt(uint64_t place) const {
  return static_cast<uint32_t>(mix(mix(index, number), place));
}

FileHeader FileHeader::of(const FileIdentity& identity) {
  FileHeader header{kMagic, kFormat, identity.kind, identity.index, identity.number, 0, 0};
  header.checksum = checksum_of(header);
  return header;
}

FileHeader FileHeader::read(Bytes file, FileKind kind, std::string_view path) {
  if (file.size() < sizeof(FileHeader)) fail_corrupt(path, "it is cut short");
  const auto header = load<FileHeader>(file.data());
  if (header.magic != kMagic) fail_corrupt(path, "it does not begin like a Rockchuck file");
  if (header.checksum != checksum_of(header)) fail_corrupt(path, "its header fails its checksum");
  if (header.format > kFormat) {
    fail(Code::version, std::string(path) + " has format " + std::to_string(header.format) +
                            ", and this release reads up to format " + std::to_string(kFormat) +
                            ". Upgrade rockchuck.");
  }
  if (header.kind != kind) fail_corrupt(path, "it is another kind of file");
  return header;
}

std::optional<uint64_t> FileHeader::index_of(Bytes file) {
  if (file.size() < sizeof(FileHeader)) return std::nullopt;
  const auto header = load<FileHeader>(file.data());
  const bool intact = header.magic == kMagic && header.checksum == checksum_of(header);
  return intact ? std::optional(header.index) : std::nullopt;
}

FileHeader FileHeader::check(Bytes file, const FileIdentity& expected, std::string_view path) {
  const FileHeader header = read(file, expected.kind, path);
  if (header.index != expected.index) {
    fail_corrupt(path, "it and rockchuck.manifest belong to different indexes");
  }
  if (header.number != expected.number) fail_corrupt(path, "it was written under another name");
  return header;
}

} // namespace rockchuck::codec
