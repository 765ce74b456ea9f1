// Turns text into folded characters: expansions are spelled out, ignored characters are left out,
// and keycaps are recognised. A CharacterReader reuses its buffers, so each thread needs its own.
#pragma once

#include "text/tokens.h"
#include "text/unicode.h"

namespace rockchuck::text {

class CharacterReader {
public:
  explicit CharacterReader(bool fold_accents) : fold_accents_(fold_accents) {}

  // Reads `part` of `text`. A separator follows the result, which is valid until the next call.
  std::span<const Character> read(const uint8_t* text, Extent part, bool with_sources);
  // Where in the text one of those characters came from, if they were read with sources.
  Extent source_of(const Character* character) const {
    return sources_[static_cast<size_t>(character - characters_.data())];
  }

private:
  template <bool WithSources> void read_part(const uint8_t* text, Extent part);
  void add(Character character, Extent source);
  Character look_up(char32_t code) const;

  bool fold_accents_;
  bool with_sources_ = false;
  const Character* plane_ = nullptr; // every code point below U+10000
  Array<Character> characters_;
  Array<Extent> sources_;
};

} // namespace rockchuck::text
