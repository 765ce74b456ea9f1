// The writer's side of a live segment's arena.
#pragma once

#include "live/layout.h"
#include "os/file.h"

namespace rockchuck::live {

class Heap : public Memory {
public:
  // `file` backs the memory, or is null if the memory is private. It grows as the arena does, and
  // always has its blocks first: a store into a hole on a full disk would be a SIGBUS.
  Heap(std::span<uint8_t> memory, const os::File* file)
      : Memory(memory.data()), capacity_(memory.size()), file_(file) {}

  // For private memory, whatever it holds, or an empty file.
  void format(const codec::FileIdentity& identity);

  // Padding follows that may be read.
  Offset allocate(uint64_t size) {
    Header& head = header();
    const uint64_t end = head.used + round_up(size, 8);
    if (end + kPadding > head.reserved) [[unlikely]]
      head.reserved = reserve(head.reserved, end + kPadding);
    return static_cast<Offset>(std::exchange(head.used, end));
  }

  Offset allocate_zeros(uint64_t size) {
    const Offset offset = allocate(size);
    std::memset(&at<uint8_t>(offset), 0, size);
    return offset;
  }

  // Room for `size` more bytes, which `array.size` does not yet count.
  uint8_t* room(GrowingArray& array, size_t size) {
    if (array.size + size > array.capacity) [[unlikely]]
      grow(array, size);
    return &at<uint8_t>(array.offset) + array.size;
  }
  void append(GrowingArray& array, Bytes bytes) {
    std::memcpy(room(array, bytes.size()), bytes.data(), bytes.size());
    release(array.size, array.size + static_cast<uint32_t>(bytes.size()));
  }

private:
  uint64_t reserve(uint64_t reserved, uint64_t needed) const;
  void grow(GrowingArray& array, size_t size);

  uint64_t capacity_;
  const os::File* file_;
};

} // namespace rockchuck::live
