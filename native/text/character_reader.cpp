#include "text/character_reader.h"

#include <array>

#include "text/cluster.h"
#include "text/wtf8.h"

namespace rockchuck::text {
namespace {

// The characters of the basic plane, in which é, й and が have been folded ahead of time.
class Plane {
public:
  explicit Plane(bool fold_accents) : characters_() {
    describe_all(characters_, fold_accents);
    ClusterFolder folder(fold_accents);
    Array<Character> parts;
    for (Character& character : characters_) {
      if (character.kind() != Kind::expansion) continue;
      parts.clear();
      for (const char32_t part : character.parts()) {
        parts.push_back(part < kFirstAstral ? characters_[part] : describe(part, fold_accents));
      }
      const Character base = parts[0];
      const auto marks = parts.view().subspan(1);
      if (!base.is_word() && base.kind() != Kind::unspaced) continue;
      if (!std::ranges::all_of(marks, &Character::is_mark)) continue;
      const auto folded = folder.fold(base, marks);
      if (folded.size() != 1) continue;
      character = {base.kind(), folded[0], static_cast<uint32_t>(base.accents())};
    }
  }
  const Character* data() const { return characters_.data(); }

private:
  std::array<Character, kFirstAstral> characters_;
};

// Built by the first text that is not plain ASCII.
template <bool FoldAccents> const Character* shared_plane() {
  static const Plane plane(FoldAccents);
  return plane.data();
}

bool takes_keycap(char32_t code) {
  return code == '#' || code == '*' || (code >= '0' && code <= '9');
}

} // namespace

std::span<const Character> CharacterReader::read(const uint8_t* text, Extent part,
                                                 bool with_sources) {
  if (plane_ == nullptr) plane_ = fold_accents_ ? shared_plane<true>() : shared_plane<false>();
  with_sources_ = with_sources;
  characters_.clear();
  sources_.clear();
  if (with_sources) {
    read_part<true>(text, part);
  } else {
    read_part<false>(text, part);
  }
  *characters_.room(1) = {Kind::separator, 0};
  return characters_.view();
}

Character CharacterReader::look_up(char32_t code) const {
  return code < kFirstAstral ? plane_[code] : describe(code, fold_accents_);
}

template <bool WithSources> void CharacterReader::read_part(const uint8_t* text, Extent part) {
  const uint8_t* at = text + part.begin;
  const uint8_t* const end = text + part.end;
  Character* out = characters_.room(part.end - part.begin);
  const auto keep_written = [&] {
    characters_.resize(static_cast<size_t>(out - characters_.data()));
  };
  while (at < end) {
    const auto begin = static_cast<uint32_t>(at - text);
    const Character character = look_up(read_code_point(at, end));
    const Extent source{begin, static_cast<uint32_t>(at - text)};
    if (character.kind() <= Kind::separator) [[likely]] {
      *out++ = character;
      if constexpr (WithSources) sources_.push_back(source);
    } else {
      keep_written();
      add(character, source);
      out = characters_.room(static_cast<size_t>(end - at));
    }
  }
  keep_written();
}

// Adds a character of any kind, including those whose meaning depends on the one before.
void CharacterReader::add(Character character, Extent source) {
  const Character previous =
      characters_.empty() ? Character(Kind::separator, 0) : characters_.back();
  switch (character.kind()) {
  case Kind::expansion:
    for (const char32_t part : character.parts()) add(look_up(part), source);
    return;
  case Kind::selector:
    if (!sources_.empty()) sources_.back().end = source.end;
    return;
  case Kind::ignored: return;
  case Kind::emoji_tag:
    if (previous.kind() != Kind::emoji && previous.kind() != Kind::emoji_tag) return;
    break;
  case Kind::keycap:
    if (!takes_keycap(previous.code())) return;
    characters_.back() = {Kind::emoji, previous.code()};
    character = {Kind::emoji_tag, character.code()};
    break;
  default: break;
  }
  characters_.push_back(character);
  if (with_sources_) sources_.push_back(source);
}

} // namespace rockchuck::text
