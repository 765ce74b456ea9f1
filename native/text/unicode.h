// What the analyser knows about each code point, from the tables that scripts/generate-unicode.js
// writes. Everything here is constant, so any thread may call it.
#pragma once

#include "base/bytes.h"

namespace rockchuck::text {

// The generator numbers these in the same order. Those after `separator` need a second look.
enum class Kind : uint8_t {
  letter,
  digit,
  mark,
  composing_mark, // may merge with the character before it
  unspaced,       // a token by itself, with its marks
  jamo,           // an unspaced vowel or final that may complete the Hangul syllable before it
  emoji,
  flag_half,
  skin_tone,
  separator,
  emoji_tag, // spells the region of a flag such as Scotland's
  keycap,
  selector, // ignored, but shown as one with the character before it
  ignored,
  expansion // stands for several characters
};

// Which marks a letter loses when accents are folded.
enum class Accents : uint8_t { kept, stress_dropped, dropped };

// A folded code point and its properties.
class Character {
public:
  Character() = default;
  constexpr Character(Kind kind, char32_t code, uint32_t detail = 0)
      : bits_(code << 11 | detail << 4 | static_cast<uint32_t>(kind)) {}

  Kind kind() const { return static_cast<Kind>(bits_ & 0xf); }
  char32_t code() const { return bits_ >> 11; }
  bool is_word() const { return kind() <= Kind::digit; }
  bool is_mark() const { return kind() == Kind::mark || kind() == Kind::composing_mark; }

  // Of a letter or digit.
  Accents accents() const { return static_cast<Accents>(detail()); }
  // Of a mark: the rank, below 64, of its canonical combining class. Rank 0 never moves.
  uint32_t rank() const { return detail(); }
  // Of an expansion: code points to be looked up in their turn.
  std::u32string_view parts() const;

private:
  uint32_t detail() const { return bits_ >> 4 & 0x7f; }

  uint32_t bits_;
};

// Folds case and compatibility forms, and decomposes all but Hangul syllables. `fold_accents` also
// folds the letters that have no decomposition, such as ø and æ, but leaves marks in expansions.
Character describe(char32_t code, bool fold_accents);

// The same as describe() for each of the first `characters.size()` code points, but faster.
void describe_all(std::span<Character> characters, bool fold_accents);

// The canonical composite of two characters, or 0.
char32_t compose(char32_t first, char32_t second);

} // namespace rockchuck::text
