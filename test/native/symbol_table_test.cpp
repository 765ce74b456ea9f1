#include "codec/symbol_table.h"

#include <doctest/doctest.h>

#include <random>

using namespace rockchuck;
using namespace rockchuck::codec;

namespace {

using Texts = std::vector<std::string>;

// Exactly the padding that the codec is promised, so that a sanitizer sees any read beyond it.
class Padded {
public:
  explicit Padded(Bytes bytes, uint8_t filler = 'x') : bytes_(bytes.size() + kPadding, filler) {
    std::ranges::copy(bytes, bytes_.begin());
  }
  Bytes view() const { return {bytes_.data(), bytes_.size() - kPadding}; }

private:
  std::vector<uint8_t> bytes_;
};

SymbolEncoder trained_on(const Texts& texts) {
  std::vector<Bytes> views;
  for (const std::string& text : texts) views.push_back(bytes_of(text));
  return SymbolEncoder(views);
}

std::string encoded(const SymbolEncoder& encoder, std::string_view text, uint8_t filler = 'x') {
  Buffer codes;
  encoder.encode(Padded(bytes_of(text), filler).view(), codes);
  return {codes.begin(), codes.end()};
}

// Checks that each text comes back, and returns their size over that of their codes and the table.
double round_trip(const SymbolEncoder& encoder, const Texts& texts) {
  const Padded table(encoder.table());
  size_t before = 0;
  size_t after = table.view().size();
  for (const std::string& text : texts) {
    const std::string codes = encoded(encoder, text);
    Buffer decoded;
    decode_symbols(table.view(), Padded(bytes_of(codes)).view(), decoded);
    REQUIRE((text_of(decoded.view()) == text));
    REQUIRE(codes.size() <= text.size() + 1);
    before += text.size();
    after += codes.size();
  }
  return static_cast<double>(before) / static_cast<double>(after);
}

std::string noise(std::mt19937& random, size_t size, unsigned first = 0, unsigned count = 256) {
  std::string bytes(size, 0);
  for (char& byte : bytes) byte = static_cast<char>(first + random() % count);
  return bytes;
}

// Texts of up to `most` words, of which a few are common and many are rare.
Texts prose(std::mt19937& random, size_t count, size_t most, size_t vocabulary = 2000) {
  Texts words;
  while (words.size() < vocabulary) words.push_back(noise(random, 2 + random() % 8, 'a', 26));
  Texts texts(count);
  for (std::string& text : texts) {
    for (auto left = random() % most; left > 0; --left) {
      text.append(random() % 10 == 0 ? ", " : " ")
          .append(words[random() % (1 + random() % vocabulary)]);
    }
  }
  return texts;
}

} // namespace

TEST_CASE("symbols: short texts, long texts and other scripts shrink") {
  std::mt19937 random(3);
  const Texts paragraphs = prose(random, 6000, 50);
  CHECK(round_trip(trained_on(paragraphs), paragraphs) > 2.5);
  const Texts mails = prose(random, 8, 30'000);
  CHECK(round_trip(trained_on(mails), mails) > 2.5);

  const Texts words = {"検", "索", "する", "。", " поиск", " словаря", " 🚀", " ค้นหา"};
  Texts foreign(1000);
  for (std::string& text : foreign) {
    while (text.size() < 150) text += words[random() % words.size()];
  }
  CHECK(round_trip(trained_on(foreign), foreign) > 2.5);
}

TEST_CASE("symbols: any table encodes any text") {
  std::mt19937 random(4);
  Texts texts = prose(random, 200, 50);
  for (const size_t size : {1U, 2U, 12U, 13U, 63U, 64U, 65U, 2047U, 2048U, 2049U, 10'000U}) {
    for (const char byte : {'\0', ' ', 'a', '\xe4', '\xff'}) texts.emplace_back(size, byte);
    texts.push_back(noise(random, size));
    texts.push_back(noise(random, size, 0, 2));
  }
  for (const Texts& sample : {Texts{}, Texts{""}, Texts{"one text"}, texts}) {
    const SymbolEncoder encoder = trained_on(sample);
    round_trip(encoder, texts);
    CHECK(encoded(encoder, "").empty());
  }
}

TEST_CASE("symbols: noise hardly grows, and noise in few letters shrinks") {
  std::mt19937 random(5);
  const Texts bytes = {noise(random, 1 << 20)};
  CHECK(round_trip(trained_on(bytes), bytes) > 0.97);
  const Texts letters = {noise(random, 1 << 20, 'a', 16)};
  CHECK(round_trip(trained_on(letters), letters) > 1.6);
}

TEST_CASE("symbols: more words than the table holds") {
  std::mt19937 random(6);
  Texts texts = prose(random, 2000, 1200, 60'000);
  const SymbolEncoder encoder = trained_on(texts);
  CHECK(encoder.table().size() < 400'000);
  texts.resize(50);
  round_trip(encoder, texts);
}

TEST_CASE("symbols: the table and the codes depend on the texts alone") {
  std::mt19937 random(7);
  const Texts texts = prose(random, 500, 50);
  const SymbolEncoder first = trained_on(texts);
  const SymbolEncoder second = trained_on(texts);
  CHECK(std::ranges::equal(first.table(), second.table()));
  for (const std::string& text : texts) {
    REQUIRE(encoded(first, text, 0xe4) == encoded(second, text, ' '));
  }
}

TEST_CASE("symbols: the stored format is as the header describes it") {
  Buffer table;
  std::fill_n(table.extend(1024), 1024, 0);
  store<uint32_t>(&table[0], 1024 << 8 | 2 << 4 | 3);
  store<uint32_t>(&table[4], 1036 << 8 | 0 << 4 | 1);
  table.append(bytes_of("onetwosixten-"));
  Buffer out;
  decode_symbols(table.view(), Padded(std::vector<uint8_t>{0b01'11, 0, 1, 0}).view(), out);
  decode_symbols(table.view(), Padded(bytes_of(" as it is\xff")).view(), out);
  CHECK(text_of(out.view()) == "ten-two as it is");
}

TEST_CASE("symbols: damaged tables and codes stay within bounds") {
  std::mt19937 random(8);
  for (int round = 0; round < 1000; ++round) {
    const Padded table(bytes_of(noise(random, random() % 3000)));
    const Padded codes(bytes_of(noise(random, random() % (round % 10 == 0 ? 9000 : 20))));
    Buffer out;
    decode_symbols(table.view(), codes.view(), out);
    REQUIRE(out.size() <= 15 * codes.view().size());
  }
}
