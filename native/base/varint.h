// Writing and reading sequences of variable-length integers and strings.
#pragma once

#include "base/buffer.h"
#include "base/error.h"

namespace rockchuck {

inline size_t varint_size(uint64_t value) {
  return divide_up<size_t>(std::bit_width(value | 1), 7);
}

inline void put_varint(Buffer& out, uint64_t value) {
  for (; value >= 0x80; value >>= 7) out.push_back(static_cast<uint8_t>(value | 0x80));
  out.push_back(static_cast<uint8_t>(value));
}

inline void put_string(Buffer& out, std::string_view text) {
  put_varint(out, text.size());
  out.append(bytes_of(text));
}

// Running past the end is a CORRUPT error that names `file`, which must outlive the reader.
class ByteReader {
public:
  ByteReader(Bytes bytes, std::string_view file) : rest_(bytes), file_(file) {}

  bool done() const { return rest_.empty(); }
  Bytes rest() const { return rest_; }
  // What has been read since `rest()` gave `before`.
  Bytes taken_since(Bytes before) const { return before.first(before.size() - rest_.size()); }
  std::string_view file() const { return file_; }

  Bytes take(uint64_t size) {
    if (size > rest_.size()) fail_corrupt(file_, "an entry is cut short");
    const Bytes taken = rest_.first(size);
    rest_ = rest_.subspan(size);
    return taken;
  }
  uint64_t varint() {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const uint8_t byte = take(1)[0];
      value |= uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return value;
    }
    fail_corrupt(file_, "a number is too long");
  }
  uint64_t varint_up_to(uint64_t most) {
    const uint64_t value = varint();
    if (value > most) fail_corrupt(file_, "a number is out of range");
    return value;
  }
  std::string_view string() { return text_of(take(varint())); }

private:
  Bytes rest_;
  std::string_view file_;
};

} // namespace rockchuck
