#include "text/utf16.h"

#include <doctest/doctest.h>

#include <random>
#include <vector>

using namespace rockchuck;
using namespace rockchuck::text;

namespace {

// Both convert a copy with nothing after it, so that a sanitizer sees any read past the end.
std::string narrowed(std::u16string_view units) {
  const std::vector<char16_t> exact(units.begin(), units.end());
  Buffer out;
  append_wtf8({exact.data(), exact.size()}, out);
  return {out.begin(), out.end()};
}

std::u16string widened(std::string_view text) {
  const std::vector<char> exact(text.begin(), text.end());
  Array<char16_t> out;
  append_utf16({exact.data(), exact.size()}, out);
  return {out.begin(), out.end()};
}

} // namespace

TEST_CASE("utf16: well-formed text becomes UTF-8") {
  CHECK(narrowed(u"").empty());
  CHECK(narrowed(u"plain text, é, 語 and 🚀") == "plain text, é, 語 and 🚀");
  CHECK((widened("plain text, é, 語 and 🚀") == u"plain text, é, 語 and 🚀"));
}

TEST_CASE("utf16: a lone surrogate takes three bytes") {
  CHECK(narrowed(std::u16string{0xdc00, 0xd800}) == "\xed\xb0\x80\xed\xa0\x80");
}

TEST_CASE("utf16: both directions append") {
  Buffer bytes;
  Array<char16_t> units;
  for (int i = 0; i < 2; ++i) {
    append_wtf8(u"aé", bytes);
    append_utf16("aé", units);
  }
  CHECK(text_of(bytes.view()) == "aéaé");
  CHECK((std::u16string(units.begin(), units.end()) == u"aéaé"));
}

TEST_CASE("utf16: each byte that is not WTF-8 becomes U+FFFD") {
  CHECK((widened("\x80x\xff") == u"\ufffdx\ufffd"));
  CHECK((widened("x\xe4\xb8") == u"x\ufffd\ufffd"));
  for (const std::string_view bad :
       {"\xc0\x80", "\xe0\x9f\xbf", "\xf0\x8f\xbf\xbf", "\xf4\x90\x80\x80", "\xf8\x90\x80\x80"}) {
    CHECK((widened(bad) == std::u16string(bad.size(), u'\ufffd')));
  }
}

TEST_CASE("utf16: pairs stay whole throughout a long text") {
  std::u16string units = u"x";
  std::string text = "x";
  for (int i = 0; i < 40'000; ++i) {
    units += u"🚀";
    text += "🚀";
  }
  CHECK((narrowed(units) == text));
}

TEST_CASE("utf16: any string survives the round trip") {
  const std::u16string edges{0,      0x7f,   0x80,   0x7ff,  0x800,  0xd7ff,
                             0xd800, 0xdbff, 0xdc00, 0xdfff, 0xe000, 0xffff};
  std::mt19937 random(2);
  for (int round = 0; round < 2000; ++round) {
    std::u16string units;
    for (auto count = random() % 20; count > 0; --count) {
      if (random() % 4 == 0) units.append(random() % 70, u'a');
      units += edges[random() % edges.size()];
    }
    const std::string text = narrowed(units);
    REQUIRE((widened(text) == units));
    REQUIRE(utf16_length(text) == units.size());
  }
}
