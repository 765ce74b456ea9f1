// Gives a character and its marks one spelling, however they were typed: marks in canonical order,
// less those that fold away, composed as in NFC. Time is linear in the number of marks.
//
// A ClusterFolder reuses its buffers, so each thread needs its own.
#pragma once

#include "base/buffer.h"
#include "text/unicode.h"

namespace rockchuck::text {

class ClusterFolder {
public:
  explicit ClusterFolder(bool fold_accents) : fold_accents_(fold_accents) {}

  // `base` is folded already, and may be a composite. The result is valid until the next call.
  std::span<const char32_t> fold(Character base, std::span<const Character> marks);

private:
  bool drops(Character base, char32_t mark) const;
  Character decompose(Character base, std::span<const Character> marks);
  void put_in_order();
  void compose_onto(char32_t base);

  bool fold_accents_;
  Array<Character> marks_;
  Array<Character> unordered_;
  Array<char32_t> folded_;
};

} // namespace rockchuck::text
