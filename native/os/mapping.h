// Mapped memory. A mapping may reach past the end of its file, which can then grow into it.
#pragma once

#include "os/directory.h"

namespace rockchuck::os {

class Mapping {
public:
  Mapping() = default;
  Mapping(const File& file, size_t size, Access access);
  // Private zeros, which take memory only once touched.
  explicit Mapping(size_t size);
  Mapping(Mapping&& other) noexcept { *this = std::move(other); }
  Mapping& operator=(Mapping&& other) noexcept {
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~Mapping();

  std::span<uint8_t> bytes() const { return bytes_; }

private:
  std::span<uint8_t> bytes_;
};

// Writes into blocks that are reserved in a mapped file. Like a plain write it outlives the process
// and is covered by the file's next sync, but on Linux it needs no system call. The sync then costs
// more, for it must take the pages back from every process.
void write_mapped(const File& file, const Mapping& mapping, uint64_t offset, Bytes bytes);

} // namespace rockchuck::os
