#include "segment/key.h"

#include "codec/column.h"

namespace rockchuck::segment {
namespace {

constexpr uint8_t kNumber = 1;
constexpr uint8_t kString = 2;
constexpr uint8_t kEscape = 255;

} // namespace

void put_key_part(Buffer& key, double number) {
  key.push_back(kNumber);
  key.append(object_bytes(__builtin_bswap64(codec::ordered_bits(number))));
}

void put_key_part(Buffer& key, std::string_view text) {
  key.push_back(kString);
  for (const uint8_t byte : bytes_of(text)) {
    key.push_back(byte);
    if (byte == 0) key.push_back(kEscape);
  }
  key.push_back(0);
}

bool KeyReader::next() {
  if (rest_.done()) return false;
  is_number_ = rest_.take(1)[0] == kNumber;
  if (is_number_) {
    part_ = rest_.take(sizeof(uint64_t));
    return true;
  }
  const Bytes rest = rest_.rest();
  size_t size = 0;
  while (size < rest.size() &&
         (rest[size] != 0 || (size + 1 < rest.size() && rest[size + 1] == kEscape))) {
    ++size;
  }
  part_ = rest_.take(size + 1).first(size);
  return true;
}

double KeyReader::number() const {
  return codec::number_of(__builtin_bswap64(load<uint64_t>(part_.data())));
}

std::string_view KeyReader::string() {
  if (std::ranges::find(part_, kEscape) == part_.end()) return text_of(part_);
  unescaped_ = text_of(part_);
  std::erase(unescaped_, static_cast<char>(kEscape)); // never a byte of WTF-8
  return unescaped_;
}

} // namespace rockchuck::segment
