// Any bytes, as text.
#include "fuzz.h"
#include "text/analyzer.h"
#include "text/utf16.h"

namespace rockchuck::fuzz {
namespace {

using Texts = std::vector<std::string>;

Texts texts_of(const text::Tokens& tokens) {
  Texts texts;
  for (size_t i = 0; i < tokens.size(); ++i) {
    require(!tokens[i].empty() && bytes_of(tokens[i])[0] >= 0x20,
            "a token begins with a character");
    texts.emplace_back(tokens[i].data(), tokens[i].size() + kPadding).resize(tokens[i].size());
  }
  return texts;
}

void check_tokens(text::Analyzer& analyzer, std::string_view input) {
  const Texts plain = texts_of(analyzer.analyze(input));
  const text::Tokens tokens = analyzer.analyze_with_sources(input);
  require(texts_of(tokens) == plain, "asking for sources changes no token");
  require(tokens.sources.size() == plain.size(), "each token has a source");
  uint32_t previous = 0;
  for (const auto [begin, end] : tokens.sources) {
    require(previous <= begin && begin < end && end <= input.size(), "sources ascend in the text");
    previous = begin;
  }
  const std::string shifted = std::string(1 + input.size() % 64, ' ') + std::string(input) + " ";
  const std::string spaced = " " + std::string(input);
  const Texts expected = texts_of(analyzer.analyze(spaced));
  require(texts_of(analyzer.analyze(shifted)) == expected, "tokens do not depend on alignment");
}

void check_utf16(std::string_view input) {
  Array<char16_t> units;
  text::append_utf16(input, units);
  Buffer clean;
  text::append_wtf8({units.data(), units.size()}, clean);
  Array<char16_t> again;
  text::append_utf16(text_of(clean.view()), again);
  require(std::ranges::equal(units, again), "UTF-16 survives a round trip");
  require(text::utf16_length(text_of(clean.view())) == units.size(), "its length is known");
}

} // namespace

std::vector<std::string> seeds() {
  return {"Plain words, don't 3.14 C++ C# a_b x@example.org " + std::string(300, 'x'),
          "Ærøskøbing Straße İstanbul ﬁancé e\u0301\u0323 ½ ＡＢＣ ΟΔΟΣ ёжик co\u00adop l’été",
          "日本語のテキスト ｶﾞ 한국어 \u1112\u1161\u11ab ภาษาไทย हिन्दी مَكْتَبَة עִבְרִית ﷺ",
          "👩\u200d👩\u200d👧 👍🏽 🇩🇪🇫🇷 1\ufe0f\u20e3 ™ \xed\xa0\x80 \xf0\x9f \xff"};
}

void try_input(Bytes input) {
  static std::array analyzers = {text::Analyzer(true), text::Analyzer(false)};
  for (text::Analyzer& analyzer : analyzers) check_tokens(analyzer, text_of(input));
  check_utf16(text_of(input));
}

} // namespace rockchuck::fuzz
