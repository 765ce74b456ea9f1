#include "text/analyzer.h"

#include <doctest/doctest.h>

#include <array>
#include <random>
#include <vector>

#include "base/error.h"
#include "base/limits.h"
#include "simd/kernels.h"
#include "text/wtf8.h"

using namespace rockchuck;
using namespace rockchuck::text;
using namespace std::string_view_literals;

namespace {

std::string joined(const Tokens& tokens) {
  std::string all;
  for (size_t i = 0; i < tokens.size(); ++i) all.append(i > 0 ? " " : "").append(tokens[i]);
  return all;
}

// From a copy with nothing after it, so that a sanitizer sees any read past the end.
std::string tokens_of(std::string_view text, bool fold_accents) {
  static Analyzer folding(true);
  static Analyzer keeping(false);
  const std::vector<char> exact(text.begin(), text.end());
  return joined((fold_accents ? folding : keeping).analyze({exact.data(), exact.size()}));
}

std::string folded(std::string_view text) {
  return tokens_of(text, true);
}

std::string accented(std::string_view text) {
  return tokens_of(text, false);
}

std::string sources_of(std::string_view text) {
  Analyzer analyzer(true);
  std::string all;
  for (const Extent source : analyzer.analyze_with_sources(text).sources) {
    all.append("[").append(text.substr(source.begin, source.end - source.begin)).append("]");
  }
  return all;
}

std::string repeated(std::string_view text, size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

} // namespace

TEST_CASE("analyser: a token is a run of letters, digits and marks") {
  CHECK(folded("").empty());
  CHECK(folded(" \t%%% ").empty());
  CHECK(folded("Mount /dev/SDA1 as root_fs, v2.10") == "mount dev sda1 as root fs v2 10");
  CHECK(folded("it's it’s itʼs it´s") == "it s it s it s it s");
  CHECK(folded("Brand™ Brand® ©2020") == "brand brand 2020");
  CHECK(folded("नमस्ते दुनिया।") == "नमस्ते दुनिया");
  CHECK(folded("a≠b a=\u0338b \u0301c") == "a b a b c");
  CHECK(folded(repeated("F0", 5000)) == repeated("f0", 5000));
}

TEST_CASE("analyser: a one-letter word keeps ++ or a final #") {
  CHECK(folded("C++ g++, (F#) x.c++") == "c++ g++ f# x c++");
  CHECK(folded("c++17 c+++ c+ c+d") == "c++ 17 c++ c c d");
  CHECK(folded("c#d c#4 c#é c#.net c#语言") == "c d c 4 c e c# net c# 语 言");
  CHECK(folded("notepad++ 1++ 7# éa++ #tag") == "notepad 1 7 ea tag");
  CHECK(folded("Ｃ＋＋ Ｃ＃ С++ é#") == "c++ c# с++ e#");
}

TEST_CASE("analyser: unspaced scripts give a token for each character with its marks") {
  CHECK(folded("東京タワー333m") == "東 京 タ ワ ー 333m");
  CHECK(folded("서울역") == "서 울 역");
  CHECK(folded("ที่นี่") == "ที่ นี่");
  CHECK(folded("葛\U000E0100城 ⼈ 𠮷") == "葛 城 人 𠮷");
}

TEST_CASE("analyser: each emoji is a token") {
  CHECK(folded("go🚀🚀now") == "go 🚀 🚀 now");
  CHECK(folded("❤\ufe0f ❤") == "❤ ❤");
  CHECK(folded("👍🏽 🤷🏽\u200d♀\ufe0f") == "👍 🤷 ♀");
  CHECK(folded("🇺🇸🇪🇸🇫") == "🇺🇸 🇪🇸 🇫");
  CHECK(folded("a1\ufe0f\u20e3c#\ufe0f\u20e3 x*\u20e3") == "a 1\u20e3 c #\u20e3 x *\u20e3");
  const std::string wales = "🏴\U000E0067\U000E0062\U000E0077\U000E006C\U000E0073\U000E007F";
  CHECK(folded(wales + "a\U000E0067b") == wales + " ab");
}

TEST_CASE("analyser: case and compatibility forms fold") {
  CHECK(accented("Straße STRAẞE ΟΔΟΣ οδος") == "strasse strasse οδοσ οδοσ");
  CHECK(accented("I i İ ı I\u0307") == "i i i i i");
  CHECK(accented("ﬁle ＡＢ１ m² 5㎏ 𝐁𝐨𝐥𝐝 Ⅻ") == "file ab1 m2 5kg bold xii");
  CHECK(accented("1½ №7") == "1 1 2 no 7");
  CHECK(accented("ᾼ ᾳ") == "αι αι");
}

TEST_CASE("analyser: composed and decomposed text give the same composed tokens") {
  for (const bool fold_accents : {false, true}) {
    CHECK(tokens_of("и\u0306 Й", fold_accents) == "й й");
    CHECK(tokens_of("\u1112\u1161\u11ab하\u11ab", fold_accents) == "한 한");
    CHECK(tokens_of("か\u3099 ｶﾞ ﾊﾟ", fold_accents) == "が ガ パ");
    CHECK(tokens_of("\u0b95\u0bc6\u0bbe \u0958", fold_accents) == "\u0b95\u0bca \u0915\u093c");
  }
  CHECK(accented("e\u0323\u0302 e\u0302\u0323 ê\u0323 Ệ") == "ệ ệ ệ ệ");
  CHECK(accented("α\u0345\u0301 ᾳ\u0301 ᾴ") == "\u03acι \u03acι \u03acι");
}

TEST_CASE("analyser: invisible characters are ignored, but a zero-width space separates") {
  CHECK(folded("co\u00adop\u200der\u200ca\u200fti\ufe0fo\ufeffn") == "cooperation");
  CHECK(folded("سـلام") == "سلام");
  CHECK(folded("one\u200btwo") == "one two");
}

TEST_CASE("analyser: accents fold only when asked, and only where the letter stays the same") {
  CHECK(folded("Crème Łódź søster Đặng œuf Ǣ") == "creme lodz soster dang oeuf ae");
  CHECK(accented("Crème Łódź søster œuf ёж") == "crème łódź søster œuf ёж");
  CHECK(folded("Ἀθῆναι שָׁלוֹם مُحَمَّد") == "αθηναι שלום محمد");
  CHECK(folded("أ إ آ ٱ ى ی") == "ا ا ا ا ي ي");
  CHECK(folded("ёж е\u0308ж за\u0301мок ѝ") == "еж еж замок и");
  CHECK(folded("й ї ў ѓ к\u0301") == "й ї ў ѓ ќ");
}

TEST_CASE("analyser: NUL, lone surrogates and bytes that are not UTF-8 separate") {
  for (const std::string_view bad : {"\0"sv, "\xed\xa0\x80"sv, "\xff"sv, "\x80"sv, "\xc1\x81"sv,
                                     "\xe4\xb8"sv, "\xf0\x9f\x9a"sv, "\xf4\x90\x80\x80"sv}) {
    CHECK(folded(std::string("x").append(bad).append("é").append(bad)) == "x e");
  }
}

TEST_CASE("analyser: sources cover what a reader sees as the token") {
  CHECK(sources_of("Plain, Straße; C++!") == "[Plain][Straße][C++]");
  CHECK(sources_of("cafe\u0301 so\u00adft\u200f ｶﾞ") == "[cafe\u0301][so\u00adft][ｶﾞ]");
  CHECK(sources_of("❤\ufe0f👍🏽½") == "[❤\ufe0f][👍🏽][½][½]");
}

TEST_CASE("analyser: a word's tokens do not depend on its place or its neighbours") {
  const std::vector<std::string> parts = {"a",
                                          "Zq",
                                          "7",
                                          "+",
                                          "++",
                                          "#",
                                          "*",
                                          "-",
                                          "é",
                                          "Ж",
                                          "語",
                                          "\u0301",
                                          "\u20e3",
                                          "\u00ad",
                                          "🚀",
                                          "ﷺ",
                                          "\xe4",
                                          repeated("Long", 15),
                                          repeated("ю", 40),
                                          repeated("ab.", 9)};
  std::mt19937 random(1);
  Analyzer analyzer(true);
  for (int round = 0; round < 2000; ++round) {
    std::string text;
    std::string expected;
    for (auto words = random() % 12; words > 0; --words) {
      std::string word;
      for (auto count = random() % 5; count > 0; --count) word += parts[random() % parts.size()];
      text.append(random() % 20 + 1, ' ').append(word);
      const std::string alone = folded(word);
      expected.append(expected.empty() || alone.empty() ? "" : " ").append(alone);
    }
    const Tokens tokens = analyzer.analyze_with_sources(text);
    REQUIRE(joined(tokens) == expected);
    REQUIRE(tokens.sources.size() == tokens.size());
    REQUIRE(std::ranges::is_sorted(tokens.sources, {}, &Extent::begin));
  }
}

TEST_CASE("analyser: a long text in another script is never cut inside a token") {
  CHECK((folded(repeated("Слово С++ *\u20e3", 3000) + "!") ==
         repeated("слово с++ *\u20e3 ", 2999) + "слово с++ *\u20e3"));
  CHECK((folded(repeated("Ю", 9000)) == repeated("ю", 9000)));
}

TEST_CASE("analyser: a million marks are put in order") {
  constexpr size_t kPairs = 500'000;
  const std::string text = "q" + repeated("\u0301\u0323", kPairs);
  CHECK(folded(text) == "q");
  CHECK((accented(text) == "q" + repeated("\u0323", kPairs) + repeated("\u0301", kPairs)));
}

TEST_CASE("analyser: a text longer than a document is refused") {
  CHECK_THROWS_AS(Analyzer(true).analyze(std::string(limits::kDocumentBytes + 1, ' ')), Error);
}

TEST_CASE("analyser: tokens change only with its version") {
  std::string text;
  for (char32_t code = 0; code < 0x20000; ++code) {
    std::array<uint8_t, kMaxCodePointBytes> bytes{};
    text.append(" a").append(bytes.data(), write_code_point(bytes.data(), code)).append("b");
  }
  const std::string all = folded(text) + accented(text);
  CHECK(kAnalyzerVersion == 1);
  CHECK(simd::kernels.crc32c(0, bytes_of(all).data(), all.size()) == 3110759834U);
}
