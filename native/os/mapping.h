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

} // namespace rockchuck::os
