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

  // Room for `size` more bytes, which `run.size` does not yet count.
  uint8_t* room(Run& run, size_t size) {
    if (run.size + size > run.capacity) [[unlikely]]
      grow(run, size);
    return &at<uint8_t>(run.offset) + run.size;
  }
  void append(Run& run, Bytes bytes) {
    std::memcpy(room(run, bytes.size()), bytes.data(), bytes.size());
    release(run.size, run.size + static_cast<uint32_t>(bytes.size()));
  }

private:
  uint64_t reserve(uint64_t reserved, uint64_t needed) const;
  void grow(Run& run, size_t size);

  uint64_t capacity_;
  const os::File* file_;
};

} // namespace rockchuck::live
