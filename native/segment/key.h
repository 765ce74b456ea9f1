// Composite keys as bytes that sort as the keys do, and in which a key begins its extensions.
//
// A number is 1 and its ordered bits, high byte first. A string is 2, its bytes, and 0; a zero
// within it is followed by 255, which begins no part.
#pragma once

#include "base/varint.h"

namespace rockchuck::segment {

// Sorts after any part: a key's extensions are below the key followed by this.
inline constexpr char kAfterKeyParts = 3;

void put_key_part(Buffer& key, double number);
void put_key_part(Buffer& key, std::string_view text);

class KeyReader {
public:
  KeyReader(std::string_view key, std::string_view file) : rest_(bytes_of(key), file) {}

  // Moves to the next part; false after the last.
  bool next();
  bool is_number() const { return is_number_; }
  double number() const;
  // Valid until the next call.
  std::string_view string();
  size_t bytes_left() const { return rest_.rest().size(); }

private:
  ByteReader rest_;
  Bytes part_;
  bool is_number_ = false;
  std::string unescaped_;
};

} // namespace rockchuck::segment
