#include <doctest/doctest.h>

#include <cmath>

#include "codec/id_map.h"
#include "random.h"
#include "sealed_file.h"

using namespace rockchuck;
using namespace rockchuck::codec;
using namespace rockchuck::test;

namespace {

// Each block has its own width, shift and share of empty rows.
std::vector<uint64_t> random_values(Random& random, size_t rows) {
  std::vector<uint64_t> values;
  while (values.size() < rows) {
    const uint64_t base = random.up_to_width(64);
    const auto width = static_cast<unsigned>(random.below(65));
    const uint64_t shift = random.one_in(2) ? random.below(64) : 0;
    const uint64_t empty_in_four = random.one_in(2) ? random.below(5) : 0;
    for (Doc row = 0; row < kColumnRows && values.size() < rows; ++row) {
      const uint64_t value = base + (random.up_to_width(width) << shift);
      values.push_back(random.below(4) < empty_in_four ? 0 : value);
    }
  }
  return values;
}

SealedFile column_file(const std::vector<uint64_t>& values) {
  return SealedFile([&](Sink& sink, Buffer& contents) {
    ColumnWriter writer;
    for (const uint64_t value : values) writer.add(value);
    put_varint(contents, writer.finish(sink));
  });
}

std::vector<uint64_t> read_column(const Source& source, Doc rows) {
  const Column column = Column::sealed(source, ByteReader(source.contents(), "").varint(), rows);
  std::vector<uint64_t> values;
  for (Doc row = 0; row < rows; ++row) values.push_back(column.at(row));
  return values;
}

} // namespace

TEST_CASE("a column gives back its values, and the bounds of each block") {
  for (const Doc rows : {0, 1, 255, 256, 257, 100'000}) {
    CAPTURE(rows);
    Random random(rows);
    const std::vector<uint64_t> values = random_values(random, rows);
    const SealedFile file = column_file(values);
    REQUIRE(read_column(file.source(), rows) == values);
    const Column column = Column::sealed(file.source(), file.contents().varint(), rows);
    for (Doc first = 0; column && first < rows; first += kColumnRows) {
      std::vector<uint64_t> own(values.begin() + first,
                                values.begin() + std::min(rows, first + kColumnRows));
      std::erase(own, 0);
      REQUIRE(column.header(first).greatest == (own.empty() ? 0 : std::ranges::max(own)));
      if (!own.empty()) REQUIRE(column.header(first).least == std::ranges::min(own));
    }
  }
}

TEST_CASE("a compact column gives back its values at any density, in at most 32 bytes each") {
  constexpr Doc kRows = 20'000;
  for (const uint64_t one_in : {1, 2, 3, 4, 10, 100, 3000}) {
    CAPTURE(one_in);
    Random random(one_in);
    std::vector<uint64_t> values(kRows);
    for (uint64_t& value : values) value = random.one_in(one_in) ? random.bits() | 1 : 0;
    const SealedFile file([&](Sink& sink, Buffer& contents) {
      CompactColumnWriter writer(kRows);
      for (Doc row = 0; row < kRows; ++row) {
        if (values[row] != 0) writer.add(row, values[row]);
      }
      writer.finish(kRows, sink, contents);
    });
    ByteReader contents = file.contents();
    const Column column = Column::compact(file.source(), contents, kRows);
    std::vector<uint64_t> visited(kRows);
    column.for_each(kRows, [&](Doc row, uint64_t value) { visited[row] = value; });
    REQUIRE(visited == values);
    for (Doc row = 0; row < kRows; ++row) {
      REQUIRE(column.at(row) == values[row]);
      REQUIRE(column.header(row).greatest >= values[row]);
    }
    CHECK(column.bounds(0, kRows).greatest == std::ranges::max(values));
    CHECK(file.source().size() <
          64 + 32 * static_cast<size_t>(kRows - std::ranges::count(values, 0)));
  }
}

TEST_CASE("a column holds the extremes side by side") {
  const std::vector<uint64_t> extremes = {0,          1,         2, 1ULL << 56, (1ULL << 56) + 1,
                                          1ULL << 63, UINT64_MAX};
  for (const uint64_t a : extremes) {
    for (const uint64_t b : extremes) {
      for (const std::vector<uint64_t>& values : {std::vector{a, b}, {a, 0, b, a + 1}}) {
        REQUIRE(read_column(column_file(values).source(), static_cast<Doc>(values.size())) ==
                values);
      }
    }
  }
}

TEST_CASE("ordered bits sort as their numbers do") {
  Random random(1);
  std::vector<double> numbers = {-HUGE_VAL, -1, -5e-324, 0, 5e-324, 1, HUGE_VAL};
  while (numbers.size() < 2000) {
    if (const auto any = std::bit_cast<double>(random.bits()); !std::isnan(any))
      numbers.push_back(any);
  }
  std::ranges::sort(numbers);
  uint64_t previous = 0;
  for (const double number : numbers) {
    REQUIRE(ordered_bits(number) > std::exchange(previous, ordered_bits(number)));
    REQUIRE(number_of(ordered_bits(number)) == number);
  }
  CHECK(ordered_bits(-0.0) == ordered_bits(0.0));
}

TEST_CASE("an id map finds what a sorted list does") {
  for (uint64_t seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    std::vector<Id> ids(1 + random.up_to_width(11));
    const auto gap_width = static_cast<unsigned>(seed % 3 == 0 ? 0 : random.below(40));
    Id next = 1 + random.up_to_width(52);
    for (Id& id : ids)
      id = std::exchange(next, next + 1 + (random.one_in(3) ? random.up_to_width(gap_width) : 0));
    const SealedFile file([&](Sink& sink, Buffer& contents) {
      IdMapWriter writer;
      for (const Id id : ids) writer.add(id);
      writer.finish(sink, contents);
    });
    ByteReader contents = file.contents();
    const IdMap map(file.source(), contents);
    REQUIRE(map.size() == ids.size());
    for (Doc row = 0; row < ids.size(); ++row) {
      REQUIRE(map.id_of(row) == ids[row]);
      const Id id = ids[row] - 1 + random.below(3);
      const auto place = static_cast<Doc>(std::ranges::lower_bound(ids, id) - ids.begin());
      REQUIRE(map.lower_bound(id, static_cast<Doc>(random.below(place + 1))) == place);
      const bool is_there = place < ids.size() && ids[place] == id;
      REQUIRE(map.find(id) == (is_there ? std::optional(place) : std::nullopt));
    }
    CHECK(map.lower_bound(0) == 0);
    CHECK(map.lower_bound(kEndOfIds) == ids.size());
  }
}

TEST_CASE("a sealed file with any byte changed, or cut anywhere, is CORRUPT") {
  Random random(1);
  const SealedFile file = column_file(random_values(random, 2000));
  REQUIRE(file.source().size() > kChunkBytes);
  const auto read_all = [](Bytes bytes) {
    return code_of([&] {
      const Source source(bytes, SealedFile::kIdentity, "sealed");
      source.read(0, source.size());
    });
  };
  std::vector<uint8_t> bytes(file.bytes().begin(), file.bytes().end());
  REQUIRE(read_all(bytes) == std::nullopt);
  for (size_t at = 0; at < bytes.size(); ++at) {
    CAPTURE(at);
    const uint8_t own = std::exchange(bytes[at], bytes[at] ^ 1 << random.below(8));
    REQUIRE(read_all(bytes) == Code::corrupt);
    bytes[at] = own;
    REQUIRE(read_all(Bytes(bytes).first(at)) == Code::corrupt);
  }
}
