// What format 2 adds, in new indexes and in migrated ones.
#include <doctest/doctest.h>

#include "base/position_list.h"
#include "client.h"
#include "sealed_file.h"
#include "segment/terms.h"
#include "simulated_disk.h"
#include "wire/reads.h"

using namespace rockchuck;
using namespace rockchuck::test;
using wire::Op;
using wire::ValueTag;

namespace {

Image fixture(const std::string& name) {
  Image image;
  for (const auto& file : std::filesystem::directory_iterator(FIXTURES "/format-1/" + name)) {
    image[file.path().filename()] = read_file(file.path());
  }
  return image;
}

// Calls check(view, segment) for each segment of a closed index, all of which are sealed.
template <class Check> void for_each_segment(const std::string& path, Check check) {
  index::Index index(path, {});
  const storage::Reader::Pin pin(index.reader());
  for (size_t i = 0; i < pin.view().segments().size(); ++i) {
    check(pin.view(), dynamic_cast<const sealed::SealedSegment&>(pin.view().segments()[i]));
  }
}

// The length of each document's text fields, by id and field.
using Lengths = std::map<std::pair<Id, FieldId>, uint64_t>;

Lengths recorded_lengths(const std::string& path) {
  Lengths lengths;
  for_each_segment(path, [&](storage::View& view, const sealed::SealedSegment& segment) {
    for (const FieldId field : view.catalog().text_fields()) {
      uint64_t total = 0;
      segment.column(field).for_each(segment.docs(), [&](Doc doc, uint64_t length) {
        total += lengths[{segment.ids().id_of(doc), field}] = length;
      });
      REQUIRE(segment.columns().of(field).tokens == total);
    }
  });
  return lengths;
}

Lengths lengths_of_stored_text(const std::string& path) {
  Lengths lengths;
  for_each_segment(path, [&](storage::View& view, const sealed::SealedSegment& segment) {
    for (Doc doc = 0; doc < segment.docs(); ++doc) {
      for (ByteReader items(segment.record(doc, view.work().record), ""); !items.done();) {
        const segment::Item item = segment::read_item(items);
        if (!item.is_text()) continue;
        item.for_each_string([&](std::string_view text) {
          const size_t tokens = view.work().analyzer.analyze(text).size();
          if (tokens > 0) lengths[{segment.ids().id_of(doc), item.field}] += tokens;
        });
      }
    }
  });
  return lengths;
}

// Every bound must cover its documents, and be within a step of the best. Returns how many there
// are.
size_t check_bounds(const sealed::SealedSegment& segment, const codec::Postings& postings) {
  const sealed::FieldColumns& field = segment.columns().of(postings.field);
  const double average = static_cast<double>(field.tokens) / field.docs;
  const bool is_dense = postings.is_dense();
  const Bytes bounds =
      is_dense ? codec::DenseList(postings).bounds() : codec::BlockList(postings).bounds();
  Array<Doc> docs;
  Bytes lists = codec::read_postings(postings, docs);
  std::vector<double> best(bounds.size());
  for (size_t i = 0; i < docs.size(); ++i) {
    PositionReader list(lists.data(), lists.data() + lists.size());
    double frequency = 0;
    while (list.next()) ++frequency;
    lists = lists.subspan(static_cast<size_t>(list.end() - lists.data()));
    double& own =
        best.at(is_dense ? (docs[i] - codec::DenseList(postings).base()) / simd::kStripeDocs
                         : i / codec::kBlockDocs);
    own = std::max(own, frequency /
                            (0.25 + 0.75 * static_cast<double>(field.first.at(docs[i])) / average));
  }
  for (size_t i = 0; i < bounds.size(); ++i) {
    REQUIRE(codec::bound_of(bounds[i]) >= best[i]);
    if (best[i] > 0) REQUIRE(codec::bound_of(bounds[i]) < best[i] * 1.05);
  }
  return bounds.size();
}

size_t check_all_bounds(const std::string& path) {
  size_t checked = 0;
  for_each_segment(path, [&](storage::View& view, const sealed::SealedSegment& segment) {
    const auto terms = segment.terms();
    for (bool more = terms->seek(segment::first_token(view.work().term)); more;
         more = terms->next()) {
      if (terms->postings().count > codec::kBlockDocs)
        checked += check_bounds(segment, terms->postings());
    }
  });
  return checked;
}

// Everything that a read-only or a writable handle shows.
std::vector<double> contents_of(const std::string& path, bool read_only) {
  storage::Options options;
  options.read_only = read_only;
  index::Index index(path, options);
  const storage::Reader::Pin pin(index.reader());
  const Message everything =
      message(wire::NodeKind::all, kInfinity, 0, true, false, 0, 0, false, 0, false);
  wire::Request request = everything.request();
  wire::Reply reply;
  wire::run_read(Op::page, pin.view(), request, reply);
  std::vector<double> all(reply.numbers.begin(), reply.numbers.end());
  all.insert(all.end(), reply.text.begin(), reply.text.end());
  return all;
}

} // namespace

TEST_CASE("a section that is not known is ignored if its tag is odd, and else refused") {
  const auto read_with = [](uint8_t tag) {
    Buffer value;
    put_varint(value, 7);
    Buffer all;
    for (const uint8_t each : {tag, uint8_t{2}}) codec::put_section(all, each, value);
    return code_of([&] {
      codec::Sections sections({all.view(), "file"}, 2, 4);
      CHECK(sections[2].varint() == 7);
    });
  };
  CHECK(read_with(3) == std::nullopt);
  CHECK(read_with(101) == std::nullopt);
  CHECK(read_with(6) == Code::version);
}

TEST_CASE("a new index records exact lengths and tight bounds") {
  const Scratch scratch;
  Random random(1);
  {
    Client client(scratch.path());
    for (const size_t documents : {9000, 3000}) {
      Message entries = message(false, documents);
      for (size_t i = 0; i < documents; ++i) {
        std::string body;
        for (uint64_t left = random.up_to_width(9); left > 0; --left)
          body += " w" + std::to_string(random.up_to_width(10));
        const bool has_rare = random.one_in(30);
        entries.add(false, has_rare ? 2 : 1, "body", ValueTag::strings, 2, body, "w0");
        if (has_rare)
          entries.add("rare", ValueTag::list, 2, ValueTag::string, "w0", ValueTag::string, body);
        entries.add(false);
      }
      client.call(Op::add, entries);
    }
    client.call(Op::remove_where, word("w999"));
    client.run(Op::compact);
  }
  CHECK((recorded_lengths(scratch.path()) == lengths_of_stored_text(scratch.path())));
  CHECK(check_all_bounds(scratch.path()) > 1000);
}

TEST_CASE("a migrated index has them too, even if it stores no text") {
  const Scratch stored;
  const Scratch bare;
  write_image(stored.path(), fixture("unsealed"));
  write_image(bare.path(), fixture("bare"));
  const Lengths expected = lengths_of_stored_text(stored.path());
  CHECK(expected.size() > 3000);
  CHECK((recorded_lengths(stored.path()) == expected));
  // The two histories are the same up to this id.
  const auto early = [](Lengths lengths) {
    lengths.erase(lengths.lower_bound({2500, 0}), lengths.end());
    return lengths;
  };
  CHECK((early(recorded_lengths(bare.path())) == early(expected)));
  for (const Scratch* each : {&stored, &bare}) CHECK(check_all_bounds(each->path()) > 20);
}

TEST_CASE("the log's time orders documents, and is not one of their fields") {
  const Scratch scratch;
  Client client(scratch.path());
  for (const int time : {20, 30, 10})
    client.call(Op::add, false, 1, false, 1, segment::kLogTimeField, ValueTag::date, time, false);
  client.run(Op::compact);
  Answer page = client.call(Op::page, wire::NodeKind::all, 1, 0, false, false, 0, 1,
                            segment::kLogTimeField, true, false, 0, false);
  for (const uint64_t expected : {1, 2, 0, 0})
    CHECK(page.natural() == expected); // hits, id, key, fields
}

TEST_CASE("a cut during a migration" * doctest::test_suite("power")) {
  const bool is_long = std::getenv("ROCKCHUCK_POWER_ROUNDS") != nullptr;
  Random random(1);
  size_t images = 0;
  for (const char* name : {"sealed", "unsealed", "bare"}) {
    const Scratch original;
    write_image(original.path(), fixture(name));
    const std::vector<double> expected = contents_of(original.path(), true);
    const Scratch scratch;
    std::vector<DiskState> cuts;
    {
      SimulatedDisk disk(
          scratch / "index", fixture(name), 1,
          [&](const DiskState& state, const std::string& /*moment*/) { cuts.push_back(state); });
      const index::Index index(scratch / "index", {});
      disk.report("after the migration");
    }
    for (size_t i = 0; i < cuts.size() * (is_long ? 20 : 1); ++i, ++images) {
      INFO(name, ", cut ", i % cuts.size());
      const Scratch after;
      write_image(after.path(), cuts[i % cuts.size()].after_cut(20 + random.below(70), random));
      for (const bool read_only : {true, false})
        REQUIRE((contents_of(after.path(), read_only) == expected));
    }
  }
  CHECK(images > 20);
  if (is_long) MESSAGE(images, " images");
}
