// The mapped bytes of a segment. Each chunk of a sealed file is checked against its checksum when a
// process first touches it, so opening reads almost nothing and warm reads pay one flag test.
// Safe for any number of threads.
#pragma once

#include <atomic>
#include <memory>

#include "base/error.h"
#include "codec/file_header.h"

namespace rockchuck::codec {

inline constexpr size_t kChunkBytes = 4096;

// Ends a sealed file, after the body and a checksum for each of its chunks. It is also the padding
// that lets kernels read past the body.
struct Trailer {
  uint64_t body_size;
  uint64_t contents; // where the table of contents begins; it runs to the end of the body
  std::array<uint8_t, kPadding - 20> unused;
  uint32_t checksum;

  uint32_t expected_checksum(const FileIdentity& identity) const;
};

class Source {
public:
  // Memory that has no checksums.
  Source(Bytes memory, std::string path) : body_(memory), path_(std::move(path)) {}
  // A sealed file.
  Source(Bytes file, const FileIdentity& identity, std::string path);

  const std::string& path() const { return path_; }
  uint32_t format() const { return format_; }
  uint64_t size() const { return body_.size(); }
  Bytes contents() const { return read(contents_, size() - contents_); }

  // Within bounds, but not yet checked: `touch` each part before use.
  Bytes slice(uint64_t offset, uint64_t size) const {
    if (offset > body_.size() || size > body_.size() - offset) damaged("an offset is out of range");
    return body_.subspan(offset, size);
  }
  void touch(Bytes part) const {
    if (!checked_) return;
    const auto begin = static_cast<size_t>(part.data() - body_.data());
    for (size_t chunk = begin / kChunkBytes; chunk * kChunkBytes < begin + part.size(); ++chunk) {
      if (!checked_[chunk].load(std::memory_order_relaxed)) [[unlikely]]
        check(chunk);
    }
  }
  Bytes read(uint64_t offset, uint64_t size) const {
    const Bytes part = slice(offset, size);
    touch(part);
    return part;
  }
  template <class T> T read(uint64_t offset) const {
    return load<T>(read(offset, sizeof(T)).data());
  }

  [[noreturn]] void damaged(std::string_view what) const { fail_corrupt(path_, what); }

private:
  void check(size_t chunk) const;

  Bytes body_;
  std::unique_ptr<std::atomic<bool>[]> checked_;
  std::string path_;
  FileIdentity identity_{};
  uint32_t format_ = kFormat;
  uint64_t contents_ = 0;
};

} // namespace rockchuck::codec
