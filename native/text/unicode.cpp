#include "text/unicode.h"

#include <algorithm>
#include <iterator>

namespace rockchuck::text {
namespace {

// The code points from `first` up to the next range.
struct Range {
  char32_t first;
  uint8_t kind;
  uint8_t detail;
};

// `count` code points from `first` become the `length` parts at `offset` in kParts. Where there
// are several, each becomes one code point, and those are consecutive too.
struct Mapping {
  char32_t first;
  uint8_t count;
  uint8_t length;
  uint16_t offset;
};

struct Composition {
  char32_t first;
  char32_t second;
  char32_t composite;
};

#include "text/unicode_tables.generated.inc"

// The last row that begins at or before `code`. Every table has a row that begins at 0.
template <class Row, size_t Size> const Row& row_of(const Row (&rows)[Size], char32_t code) {
  return *std::prev(std::ranges::upper_bound(rows, code, {}, &Row::first));
}

Character in_range(const Range& range, char32_t code) {
  return {static_cast<Kind>(range.kind), code, range.detail};
}

bool covers(const Mapping& mapping, char32_t code) {
  return code - mapping.first < mapping.count;
}

char32_t compose_hangul(char32_t first, char32_t second) {
  constexpr char32_t kSyllables = 0xac00;
  constexpr char32_t kInitials = 19;
  constexpr char32_t kVowels = 21;
  constexpr char32_t kFinals = 28; // the first is "none"
  const char32_t initial = first - 0x1100;
  const char32_t vowel = second - 0x1161;
  if (initial < kInitials && vowel < kVowels) {
    return kSyllables + (initial * kVowels + vowel) * kFinals;
  }
  const char32_t syllable = first - kSyllables;
  const char32_t ending = second - 0x11a7;
  const bool is_open = syllable < kInitials * kVowels * kFinals && syllable % kFinals == 0;
  return is_open && ending > 0 && ending < kFinals ? first + ending : 0;
}

} // namespace

std::u32string_view Character::parts() const {
  return {kParts + code(), detail()};
}

Character describe(char32_t code, bool fold_accents) {
  const auto apply = [&code](const Mapping& mapping) {
    if (!covers(mapping, code)) return true;
    if (mapping.length == 1) code = kParts[mapping.offset] + (code - mapping.first);
    return mapping.length == 1;
  };
  const Mapping* mapping = &row_of(kFoldings, code);
  bool is_single = apply(*mapping);
  if (is_single && fold_accents) {
    mapping = &row_of(kAccentFoldings, code);
    is_single = apply(*mapping);
  }
  if (is_single) return in_range(row_of(kRanges, code), code);
  return {Kind::expansion, mapping->offset, mapping->length};
}

void describe_all(std::span<Character> characters, bool fold_accents) {
  const Range* range = kRanges;
  for (char32_t code = 0; code < characters.size(); ++code) {
    if (code == range[1].first) ++range;
    characters[code] = in_range(*range, code);
  }
  for (const auto table : {std::span<const Mapping>(kFoldings), {kAccentFoldings}}) {
    for (const Mapping& mapping : table) {
      for (char32_t code = mapping.first; covers(mapping, code) && code < characters.size(); ++code)
        characters[code] = describe(code, fold_accents);
    }
  }
}

char32_t compose(char32_t first, char32_t second) {
  if (const char32_t syllable = compose_hangul(first, second)) return syllable;
  const auto key = [](const Composition& row) { return uint64_t{row.first} << 32 | row.second; };
  const uint64_t wanted = key({first, second, 0});
  const Composition* row = std::ranges::lower_bound(kCompositions, wanted, {}, key);
  return row != std::end(kCompositions) && key(*row) == wanted ? row->composite : 0;
}

} // namespace rockchuck::text
