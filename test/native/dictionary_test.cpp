#include <doctest/doctest.h>

#include <numeric>
#include <set>

#include "codec/dictionary_writer.h"
#include "random.h"
#include "sealed_file.h"

using namespace rockchuck;
using namespace rockchuck::codec;
using namespace rockchuck::test;

namespace {

using Term = std::pair<std::string, FieldId>;

// Few letters, among them the extremes, and long shared beginnings.
std::string random_text(Random& random) {
  constexpr std::array<char, 5> kLetters = {'\0', 'a', 'b', '\x80', '\xff'};
  constexpr std::array<size_t, 8> kStems = {0, 0, 0, 6, 8, 14, 15, 200};
  std::string text(random.among(kStems), 'a');
  for (uint64_t size = random.up_to_width(5); size > 0; --size) text += random.among(kLetters);
  return text;
}

// The padding is not zeros, which would hide a comparison that runs into it.
std::string_view padded(std::string& room, const std::string& text) {
  room = text + std::string(kPadding, 'b');
  return {room.data(), text.size()};
}

std::vector<Term> random_terms(Random& random, size_t count) {
  std::set<Term> terms;
  while (terms.size() < count) {
    const std::string text = random_text(random);
    // Now and then one text fills more than a block.
    for (uint64_t fields = random.one_in(40) ? 80 : 1; fields > 0 && terms.size() < count;
         --fields) {
      terms.emplace(text, random.below(4096));
    }
  }
  return {terms.begin(), terms.end()};
}

} // namespace

TEST_CASE("a dictionary finds what a sorted list does") {
  for (const size_t count : {0, 1, 2, 31, 32, 33, 64, 65, 500, 4000}) {
    CAPTURE(count);
    Random random(count);
    const std::vector<Term> terms = random_terms(random, count);
    std::string room;
    const SealedFile file([&](Sink& sink, Buffer& contents) {
      DictionaryWriter writer(sink);
      for (Doc i = 0; i < count; ++i) {
        REQUIRE(writer.add(padded(room, terms[i].first), terms[i].second, {&i, 1}, {}) == i);
      }
      writer.finish(contents);
    });
    ByteReader contents = file.contents();
    const Dictionary dictionary(file.source(), contents, kMaxSegmentDocs);
    REQUIRE(dictionary.size() == count);

    for (size_t probe = 0; probe < 2 * count + 20; ++probe) {
      const std::string text = probe < count ? terms[probe].first : random_text(random);
      const auto expected = std::ranges::equal_range(terms, text, {}, &Term::first);
      auto next = static_cast<Doc>(expected.begin() - terms.begin());
      REQUIRE(dictionary.lower_bound(padded(room, text)) == next);
      const auto is_next = [&](const TermBlock& block, uint32_t term) {
        REQUIRE(block.postings(term).last == next++);
      };
      dictionary.for_each_equal(padded(room, text), is_next);
      REQUIRE(next == expected.end() - terms.begin());

      if (!random.one_in(1 + count / 20)) continue;
      std::string other_room;
      const std::string stop = text + "\x80";
      dictionary.for_each_between(padded(room, text + '\0'), padded(other_room, stop), 0, is_next);
      REQUIRE(next == std::ranges::lower_bound(terms, stop, {}, &Term::first) - terms.begin());
    }

    std::vector<Doc> seen;
    const auto since = static_cast<Doc>(count / 3);
    std::string end_room;
    const bool left_some_out = dictionary.for_each_between(
        padded(room, ""), padded(end_room, std::string(300, '\xff')), since,
        [&](const TermBlock& block, uint32_t term) { seen.push_back(block.postings(term).last); });
    CHECK(left_some_out == (count >= 500));
    std::vector<Doc> wanted(left_some_out ? count - since : count);
    std::iota(wanted.begin(), wanted.end(), left_some_out ? since : 0);
    CHECK(seen == wanted);

    DictionaryCursor cursor(dictionary);
    for (size_t step = 0; step < 2 * count; ++step) {
      const auto ordinal = static_cast<uint32_t>(step < count ? step : random.below(count));
      REQUIRE(cursor.move_to(ordinal));
      REQUIRE(Term(cursor.text(), cursor.field()) == terms[ordinal]);
      REQUIRE(cursor.postings().last == ordinal);
    }
    CHECK(!cursor.move_to(static_cast<uint32_t>(count)));
  }
}
