// The rules that group characters into tokens, for any script. A UnicodeScanner reuses its buffers,
// so each thread needs its own.
//
// - A mark with no letter before it separates, so ≠ does whether it is composed or not.
// - Joiners are ignored in emoji too, and a skin tone is dropped as an accent is: 🤷 finds
// 🤷🏽‍♀️.
//   A flag or a keycap is one token.
#pragma once

#include "text/character_reader.h"
#include "text/cluster.h"

namespace rockchuck::text {

class UnicodeScanner {
public:
  explicit UnicodeScanner(bool fold_accents) : reader_(fold_accents), clusters_(fold_accents) {}

  // Appends the tokens of `part` of `text`, which neither begins nor ends inside a token.
  void scan(const uint8_t* text, Extent part, bool with_sources, TokenBuffers& tokens);

private:
  CharacterReader reader_;
  ClusterFolder clusters_;
};

} // namespace rockchuck::text
