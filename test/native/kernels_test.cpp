// Every version of every kernel against a plain model.
#include <functional>

#include "base/position_list.h"
#include "kernel_trial.h"

namespace rockchuck::simd {
namespace {

Words bitmap_of(const Values& docs, uint32_t base, size_t words) {
  Words bits(words);
  for (const uint32_t doc : docs) bits[(doc - base) / 64] |= uint64_t{1} << (doc - base) % 64;
  return bits;
}

size_t words_for(const Values& docs, uint32_t base = 0) {
  return docs.empty() ? 0 : (docs.back() - base) / 64 + 1;
}

struct Lists {
  Text bytes;
  std::vector<size_t> starts;

  void add(const Values& positions) {
    starts.push_back(bytes.size());
    uint32_t next = 0;
    for (const uint32_t position : positions) {
      uint8_t gap[kMaxGapBytes];
      std::copy_n(gap, put_last_gap(gap, position - next), std::back_inserter(bytes));
      bytes.back() &= ~kListEnd;
      next = position + 1;
    }
    bytes.back() |= kListEnd;
  }
};

Lists random_lists(Dice& dice, size_t count) {
  Lists lists;
  const uint32_t longest = 1 + dice.scaled(7);
  for (size_t i = 0; i < count; ++i) lists.add(dice.ascending(1 + dice.below(longest), 0, 130));
  return lists;
}

// Positions whose gaps gather at the edges of the encoding and of 8-bit and 16-bit lanes.
Values random_positions(Dice& dice, unsigned style) {
  constexpr uint32_t kSpreads[] = {2, 6, 40, 120, 300, kFiveByteGap, 2200, 100000};
  constexpr uint32_t kEdges[] = {0, 0, 0, kTwoByteGap, UINT8_MAX, kFiveByteGap, UINT16_MAX};
  const uint32_t edge = kEdges[dice.below(std::size(kEdges))];
  const uint32_t spread = kSpreads[style % std::size(kSpreads)];
  Values positions = dice.ascending(1 + dice.scaled(7), 0, spread);
  if (dice.below(8) == 0) {
    // Both bytes of each gap look like the first byte of one.
    for (size_t i = 1 + dice.below(2); i < positions.size(); ++i) {
      positions[i] = positions[i - 1] + 1 + 2 * kTwoByteGap + 128 * dice.below(3) + dice.below(16);
    }
  }
  const uint32_t near = edge + 4 - std::min(edge, dice.below(16));
  if (edge > 0 && edge <= positions.back() + spread) positions.push_back(near);
  return positions;
}

} // namespace

TEST_CASE("kernels: the fastest version is in use") {
  CHECK(std::string_view(available().front()->name) == "scalar");
  CHECK(std::string_view(kernels.name) == available().back()->name);
#if defined(__aarch64__)
  CHECK(std::string_view(kernels.name) == "neon");
#endif
}

TEST_CASE("kernels: crc32c") {
  for_each_trial(500, [](Trial& t) {
    REQUIRE(t.run.crc32c(0, bytes_of("123456789").data(), 9) == 0xe3069283);
    const Text text =
        t.noise<uint8_t>(t.round < 400 ? t.round : 4030 + t.round % 100 + t.scaled(14));
    uint32_t state = UINT32_MAX;
    for (const uint8_t byte : text) {
      state ^= byte;
      for (int bit = 0; bit < 8; ++bit) state = state >> 1 ^ (state % 2 == 1 ? 0x82f63b78 : 0);
    }
    const uint8_t* bytes = t.place(text, kExact);
    const size_t cut = t.below(text.size() + 1);
    REQUIRE(t.run.crc32c(0, bytes, text.size()) == ~state);
    REQUIRE(t.run.crc32c(t.run.crc32c(0, bytes, cut), bytes + cut, text.size() - cut) == ~state);
  });
}

TEST_CASE("kernels: narrow_ascii") {
  for_each_trial(800, [](Trial& t) {
    std::vector<char16_t> units(t.round % 80);
    for (char16_t& unit : units) unit = static_cast<char16_t>(t.below(128));
    const Text all(units.begin(), units.end());
    const size_t ascii = std::min<size_t>(t.below(2 * units.size() + 1), units.size());
    if (ascii < units.size()) units[ascii] |= 0x80 << t.below(9);
    auto* out = t.room<uint8_t>(units.size());
    const size_t count = t.run.narrow_ascii(t.place(units, kExact), units.size(), out);
    REQUIRE(taken(out, count) == taken(all.data(), ascii));
  });
}

TEST_CASE("kernels: classify_text") {
  for_each_trial(600, [](Trial& t) {
    const Text text = t.noise<uint8_t>(t.round % 200);
    const size_t words = divide_up(text.size(), 64);
    Text lower = text;
    Values in_word;
    Values special;
    for (uint32_t i = 0; i < text.size(); ++i) {
      uint8_t& c = lower[i];
      if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
      if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9')) in_word.push_back(i);
      if (c == '+' || c == '#' || c > 127) special.push_back(i);
    }
    auto* lowered = t.room<uint8_t>(text.size());
    auto* word_bits = t.room<uint64_t>(words);
    auto* special_bits = t.room<uint64_t>(words);
    t.run.classify_text(t.place(text, kExact), text.size(), lowered, word_bits, special_bits);
    REQUIRE(taken(lowered, text.size()) == lower);
    REQUIRE(taken(word_bits, words) == bitmap_of(in_word, 0, words));
    REQUIRE(taken(special_bits, words) == bitmap_of(special, 0, words));
  });
}

TEST_CASE("kernels: unpack and sum_gaps") {
  for_each_trial(33 * 20, [](Trial& t) {
    const unsigned width = t.round % 33;
    Values values(t.round < 33 ? 128 : t.scaled(8));
    const Text packed = t.noise<uint8_t>(divide_up(values.size() * width, 8));
    for (size_t bit = 0; bit < values.size() * width; ++bit) {
      values[bit / width] |= (packed[bit / 8] >> bit % 8 & 1U) << bit % width;
    }
    auto* out = t.room<uint32_t>(values.size());
    t.run.unpack(t.place(packed), width, values.size(), out);
    REQUIRE(taken(out, values.size()) == values);

    Values sums = {t.below(kEveryValue)};
    for (const uint32_t gap : values) sums.push_back(sums.back() + gap + 1);
    values.push_back(t.below(kEveryValue));
    out = t.place(values);
    t.run.sum_gaps(out, sums.size(), sums.back());
    REQUIRE(taken(out, sums.size()) == sums);
  });
}

TEST_CASE("kernels: intersect") {
  for_each_trial(1500, [](Trial& t) {
    constexpr uint32_t kFirsts[] = {0, INT32_MAX - 300, UINT32_MAX - 40000};
    const uint32_t first = kFirsts[t.round % 3];
    const Values docs = t.ascending(t.scaled(9), first, 1 + t.scaled(6));
    Values other = t.ascending(t.scaled(9), first, 1 + t.scaled(6));
    const size_t other_count = other.size();
    Values expected;
    std::ranges::set_intersection(docs, other, std::back_inserter(expected));
    // Padding that a careless kernel would match.
    other.insert(other.end(), docs.begin(), docs.end());
    other.resize(other_count + kPadding / sizeof(uint32_t));
    const size_t lead = t.scaled(4);
    Values array(lead);
    array.insert(array.end(), docs.begin(), docs.end());
    uint32_t* shared = t.place(array, kExact);
    uint32_t* out = t.round % 2 == 0 ? shared : t.room<uint32_t>(docs.size(), kExact);
    const uint32_t* others = t.place(other, kExact);
    REQUIRE(taken(out, t.run.intersect(shared + lead, docs.size(), others, other_count, out)) ==
            expected);
  });
}

TEST_CASE("kernels: between lists and bitmaps") {
  for_each_trial(400, [](Trial& t) {
    const uint32_t base = t.scaled(31);
    const Values all = t.ascending(t.scaled(11), base, 1 + t.scaled(10));
    const Values some = t.sample(all);
    const auto is_chosen = [&](uint32_t doc) { return std::ranges::binary_search(some, doc); };
    const Values rest = Dice::filter(all, std::not_fn(is_chosen));
    const size_t words = words_for(all, base);
    uint64_t* bits = t.place(bitmap_of(some, base, words));
    for (const bool wanted : {true, false}) {
      uint32_t* docs = t.place(all, kExact);
      const size_t kept = t.run.keep_by_bit(docs, all.size(), bits, base, wanted);
      REQUIRE(taken(docs, kept) == (wanted ? some : rest));
    }
    t.run.set_bits(t.place(rest), rest.size(), bits, base);
    REQUIRE(taken(bits, words) == bitmap_of(all, base, words));
    auto* out = t.room<uint32_t>(all.size());
    REQUIRE(taken(out, t.run.list_bits(bits, words, base, out)) == all);
  });
}

TEST_CASE("kernels: bitmap arithmetic") {
  for_each_trial(300, [](Trial& t) {
    const size_t words = t.round;
    const Words a = t.round % 5 == 0 ? Words(words, UINT64_MAX) : t.noise<uint64_t>(words);
    const Words b = t.noise<uint64_t>(words);
    size_t set = 0;
    for (size_t bit = 0; bit < 64 * words; ++bit) set += a[bit / 64] >> bit % 64 & 1;
    REQUIRE(t.run.popcount(t.place(a, kExact), words) == set);
    const auto check = [&](auto kernel, auto model) {
      Words expected(words);
      std::ranges::transform(a, b, expected.begin(), model);
      uint64_t* into = t.place(a, kExact);
      kernel(into, t.place(b, kExact), words);
      REQUIRE(taken(into, words) == expected);
    };
    check(t.run.or_bits, std::bit_or());
    check(t.run.and_bits, std::bit_and());
    check(t.run.and_not_bits, [](uint64_t x, uint64_t y) { return x & ~y; });
  });
}

TEST_CASE("kernels: finding position lists") {
  for_each_trial(600, [](Trial& t) {
    const size_t size = 1 + t.below(t.round % 3 == 0 ? 1500 : 128);
    const Values all = t.ascending(size, t.scaled(11), 1 + t.scaled(7));
    const Values docs = t.sample(all);
    Lists lists = random_lists(t, size);
    if (t.round % 4 == 0) lists.bytes.resize(t.below(lists.bytes.size()));
    const uint8_t* bytes = t.place(lists.bytes);
    const uint8_t* limit = bytes + lists.bytes.size();
    lists.starts.push_back(lists.bytes.size());
    const auto list_of = [&](uint32_t doc) {
      const size_t rank = std::ranges::lower_bound(all, doc) - all.begin();
      return std::min(lists.starts[rank], lists.bytes.size());
    };
    Values expected(docs.size());
    std::ranges::transform(docs, expected.begin(), list_of);
    const auto check = [&](auto kernel, auto index, auto detail) {
      const uint8_t** out = t.place(std::vector<const uint8_t*>(docs.size()));
      kernel(index, detail, bytes, limit, t.place(docs), docs.size(), out);
      Values offsets;
      for (const uint8_t* list : std::span(out, docs.size())) offsets.push_back(list - bytes);
      REQUIRE(offsets == expected);
    };
    Values stripes;
    for (uint32_t doc = 0; doc <= all.back(); doc += kStripeDocs) stripes.push_back(list_of(doc));
    check(t.run.locate_in_bitmap, t.place(bitmap_of(all, 0, words_for(all))), t.place(stripes));
    check(t.run.locate_in_block, t.place(all), size);
    const size_t rank = t.below(size);
    REQUIRE(t.run.skip_lists(bytes, limit, rank) == bytes + list_of(all[rank]));
    REQUIRE(t.run.skip_lists(bytes, limit, size + t.scaled(3)) == limit);
  });
}

TEST_CASE("kernels: keep_phrases") {
  size_t candidates = 0;
  size_t matches = 0;
  for_each_trial(900, [&](Trial& t) {
    const size_t length = t.round % 3 == 0 ? 2 + t.below(kMaxShortPhrase - 1) : 2;
    const Values docs = t.ascending(t.scaled(8), 0, 5);
    std::vector<Lists> lists(length);
    Values expected;
    for (const uint32_t doc : docs) {
      // Every word follows a start of the first, but one of them is often slightly out of place.
      std::vector<Values> positions(length);
      for (Values& word : positions) word = random_positions(t, t.round + t.below(2));
      const uint32_t start = positions[0][t.below(positions[0].size())];
      for (uint32_t w = 1; w < length; ++w) {
        positions[w].push_back(start + w - 1 + (t.below(length) == 0 ? t.below(3) : 1));
      }
      Values starts = positions[0];
      for (uint32_t w = 0; w < length; ++w) {
        Values& word = positions[w];
        std::ranges::sort(word);
        word.erase(std::unique(word.begin(), word.end()), word.end());
        lists[w].add(word);
        std::erase_if(starts,
                      [&](uint32_t at) { return !std::ranges::binary_search(word, at + w); });
      }
      if (!starts.empty()) expected.push_back(doc);
    }
    std::vector<PhraseWord> words;
    for (const Lists& word : lists) {
      const uint8_t* bytes = t.place(word.bytes);
      std::vector<const uint8_t*> located;
      for (const size_t start : word.starts) located.push_back(bytes + start);
      words.push_back({t.place(located, kExact), bytes + word.bytes.size()});
    }
    uint32_t* kept = t.place(docs, kExact);
    REQUIRE(taken(kept, t.run.keep_phrases(kept, docs.size(), words.data(), length)) == expected);
    candidates += docs.size();
    matches += expected.size();
  });
  CHECK(matches > candidates / 5);
  CHECK(matches < candidates * 4 / 5);
}

TEST_CASE("kernels: damaged input stays within bounds") {
  for_each_trial(600, [](Trial& t) {
    constexpr uint8_t kKeptBits[] = {0xff, 0x7f, 0x03, 0x80, 0};
    Text damaged = t.noise<uint8_t>(kPadding + t.scaled(12));
    for (uint8_t& byte : damaged)
      byte = (byte & kKeptBits[t.round % 5]) | t.round % 2 * kTwoByteGap;
    const uint8_t* bytes = t.place(damaged, kExact);
    const uint8_t* limit = bytes + damaged.size() - kPadding;
    const uint32_t range = 1 + t.scaled(12);
    const auto shuffled = [&](size_t count) {
      Values values(count);
      for (uint32_t& value : values) value = t.below(range);
      return t.place(values);
    };
    const size_t count = t.scaled(8);
    const size_t block_count = t.scaled(8);
    uint32_t* docs = shuffled(count);
    const uint32_t* block = shuffled(block_count);
    Values stripes(divide_up(range, kStripeDocs));
    for (uint32_t& start : stripes) start = t.scaled(32);
    const std::vector<const uint8_t*> unset(count);
    const uint8_t** first = t.place(unset);
    const uint8_t** second = t.place(unset);
    t.run.locate_in_block(block, block_count, bytes, limit, docs, count, first);
    t.run.locate_in_bitmap(t.room<uint64_t>(divide_up(range, 64)), t.place(stripes), bytes, limit,
                           docs, count, second);
    const auto inside = [&](const uint8_t* list) { return list >= bytes && list <= limit; };
    REQUIRE(std::all_of(first, first + count, inside));
    REQUIRE(std::all_of(second, second + count, inside));
    auto* out = t.room<uint32_t>(count, kExact);
    REQUIRE(t.run.intersect(docs, count, block, block_count, out) <= count);
    const PhraseWord words[] = {{first, limit}, {second, limit}, {first, limit}};
    REQUIRE(t.run.keep_phrases(docs, count, words, 2 + t.below(2)) <= count);
  });
}

} // namespace rockchuck::simd
