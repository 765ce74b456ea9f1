#include "os/mapping.h"

#include <sys/mman.h>

#include "os/system_call.h"

namespace rockchuck::os {
namespace {

std::span<uint8_t> map(std::string_view path, size_t size, int protection, int flags, int file) {
  void* address = nullptr;
  call("map", {Call::map, path}, [&] {
    address = mmap(nullptr, size, protection, flags, file, 0);
    return address == MAP_FAILED ? -1 : 0;
  });
  return {static_cast<uint8_t*>(address), size};
}

} // namespace

Mapping::Mapping(const File& file, size_t size, Access access)
    : bytes_(map(file.path(), size, access == Access::read ? PROT_READ : PROT_READ | PROT_WRITE,
                 MAP_SHARED, file.descriptor())) {}

Mapping::Mapping(size_t size)
    : bytes_(
          map("memory", size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1)) {
#ifdef __linux__
  madvise(bytes_.data(), size, MADV_HUGEPAGE);
#endif
}

Mapping::~Mapping() {
  if (!bytes_.empty()) munmap(bytes_.data(), bytes_.size());
}

void write_mapped(const File& file, [[maybe_unused]] const Mapping& mapping, uint64_t offset,
                  Bytes bytes) {
#ifdef __linux__
  if (offset + bytes.size() > mapping.bytes().size()) fail_io("write", file.path(), EFBIG);
  call("write", {Call::write, file.path(), offset, bytes}, [&] {
    std::ranges::copy(bytes, &mapping.bytes()[offset]);
    return 0;
  });
#else
  // Elsewhere only msync is promised to find such stores.
  file.write(offset, bytes);
#endif
}

} // namespace rockchuck::os
