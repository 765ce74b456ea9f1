#include "live/heap.h"

namespace rockchuck::live {

void Heap::format(const codec::FileIdentity& identity) {
  const uint64_t reserved = reserve(0, sizeof(Header));
  std::memset(&header(), 0, sizeof(Header));
  header().file = codec::FileHeader::of(identity);
  header().used = sizeof(Header);
  header().reserved = reserved;
}

uint64_t Heap::reserve(uint64_t reserved, uint64_t needed) const {
  constexpr uint64_t kStep = uint64_t{64} << 10;
  if (needed > capacity_) fail_limit("What one commit indexes", capacity_, "bytes");
  const uint64_t size = std::min(capacity_, round_up(needed + needed / 4, kStep));
  if (file_ != nullptr) file_->reserve(reserved, size);
  return size;
}

void Heap::grow(GrowingArray& array, size_t size) {
  const uint64_t capacity =
      round_up(std::max<uint64_t>(array.size + size, array.capacity * 5U / 2), 8);
  const Offset larger = allocate(capacity);
  std::memcpy(&at<uint8_t>(larger), &at<uint8_t>(array.offset), array.size);
  array.capacity = static_cast<uint32_t>(capacity);
  release(array.offset, larger);
}

} // namespace rockchuck::live
