#include "text/unicode_scanner.h"

#include "text/wtf8.h"

namespace rockchuck::text {
namespace {

// A mark can take a composite apart, which then needs more bytes than it had.
constexpr size_t kMaxBytesPerCharacter = 2 * kMaxCodePointBytes;

// Moves through characters, which end in a separator, and spells the token that begins at each.
struct Speller {
  const Character* at;
  uint8_t* out;
  ClusterFolder& clusters;

  void copy() { out = write_code_point(out, (at++)->code()); }

  // Spells `base` with the marks that come next.
  [[gnu::always_inline]] void cluster(Character base) {
    if (!at->is_mark()) [[likely]] {
      out = write_code_point(out, base.code());
      return;
    }
    const Character* const marks = at;
    while (at->is_mark()) ++at;
    for (const char32_t code : clusters.fold(base, {marks, at})) out = write_code_point(out, code);
  }

  void word() {
    const Character first = *at++;
    cluster(first);
    if (at->is_word()) {
      while (at->is_word()) cluster(*at++);
    } else if (first.kind() == Kind::letter) {
      suffix();
    }
  }

  // The ends of c++ and c#.
  void suffix() {
    if (at->code() == '+' && at[1].code() == '+') {
      copy();
      copy();
    } else if (at->code() == '#' && at->kind() == Kind::separator && !at[1].is_word()) {
      copy();
    }
  }

  void unspaced() {
    Character base = *at++;
    for (; at->kind() == Kind::jamo; ++at) {
      const char32_t syllable = compose(base.code(), at->code());
      if (syllable == 0) break;
      base = {Kind::unspaced, syllable};
    }
    cluster(base);
  }

  void emoji() {
    const bool is_flag = at->kind() == Kind::flag_half && at[1].kind() == Kind::flag_half;
    copy();
    if (is_flag) copy();
    while (at->kind() == Kind::emoji_tag) copy();
    while (at->is_mark() || at->kind() == Kind::skin_tone) ++at;
  }
};

} // namespace

void UnicodeScanner::scan(const uint8_t* text, Extent part, bool with_sources,
                          TokenBuffers& tokens) {
  const auto characters = reader_.read(text, part, with_sources);
  const Character* const end = characters.data() + characters.size();
  Speller speller{characters.data(), tokens.folded.room(characters.size() * kMaxBytesPerCharacter),
                  clusters_};
  const auto offset = [&speller, folded = tokens.folded.data()] {
    return static_cast<uint32_t>(speller.out - folded);
  };
  Extent* extent = tokens.extents.room(characters.size());
  while (speller.at < end) {
    const Character* const first = speller.at;
    const uint32_t begin = offset();
    const Kind kind = first->kind();
    if (first->is_word()) {
      speller.word();
    } else if (kind == Kind::unspaced || kind == Kind::jamo) {
      speller.unspaced();
    } else if (kind >= Kind::emoji && kind <= Kind::skin_tone) {
      speller.emoji();
    } else {
      ++speller.at;
      continue;
    }
    *extent++ = {begin, offset()};
    if (with_sources) {
      tokens.sources.push_back(
          {reader_.source_of(first).begin, reader_.source_of(speller.at - 1).end});
    }
  }
  tokens.folded.resize(offset());
  tokens.extents.resize(static_cast<size_t>(extent - tokens.extents.data()));
}

} // namespace rockchuck::text
