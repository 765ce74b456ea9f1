// A segment whose tokens were sorted apart seals to the same bytes as one that grew its lists.
#include <doctest/doctest.h>

#include "live/builder.h"
#include "live/live_segment.h"
#include "random.h"
#include "scratch.h"
#include "segment/terms.h"
#include "storage/sealing.h"

using namespace rockchuck;
using namespace rockchuck::test;

namespace {

constexpr FieldId kFields = 3;

// Long words differ only in their middles.
std::string random_word(Random& random, unsigned width) {
  const std::string edge(random.among(std::array<size_t, 6>{0, 0, 0, 3, 6, 9}), 'w');
  return edge + std::to_string(random.up_to_width(width)) + edge;
}

std::string random_text(Random& random, unsigned width) {
  std::string text;
  for (uint64_t words = random.up_to_width(random.one_in(20) ? 13 : 6); words > 0; --words) {
    text += random_word(random, width) + " ";
  }
  return text;
}

Buffer random_commit(Random& random, Id documents, unsigned width) {
  Buffer ops;
  for (Id id = 1; id <= documents; ++id) {
    Buffer record;
    for (FieldId field = 0; field < kFields; ++field) {
      Buffer values;
      const bool is_list = random.one_in(3);
      for (uint64_t left = is_list ? random.below(4) : 1; left > 0; --left) {
        put_string(values, random_text(random, width));
      }
      segment::put_item_head(record, field, segment::tag_of(segment::FieldKind::text, is_list));
      if (is_list) put_varint(record, values.size());
      record.append(values.view());
    }
    log::put_op(ops, {log::OpKind::document, {}, record.view()});
    if (!random.one_in(10)) continue;
    record.clear();
    log::put_ids(record, {&id, 1});
    log::put_op(ops, {log::OpKind::attach, segment::kDeleted, record.view()});
  }
  return ops;
}

std::string sealed_bytes(Bytes ops, live::TokenSorter* sorter) {
  const auto memory = std::make_shared<os::Mapping>(size_t{512} << 20);
  live::Builder builder(memory->bytes(), nullptr, {false, true}, sorter);
  builder.format({codec::FileKind::live, 1, 1});
  builder.apply({ops, "ops"});
  const auto segment = std::make_shared<live::LiveSegment>(memory, "live", 1, 1);
  segment->advance(1);
  labels::LabelCache list(segment::SegmentList({segment}));

  const Scratch scratch;
  const std::optional<os::Directory> directory = os::Directory::open(scratch.path());
  Task task;
  const storage::NewSegment sealed = storage::merge_segments(
      list, 0, 1, {}, {*directory, {codec::FileKind::sealed, 1, 2}}, task, {sorter});
  return read_file(scratch / storage::name_of(codec::FileKind::sealed, 2));
}

} // namespace

TEST_CASE("sorted tokens seal as growing lists do") {
  Random random(1);
  live::TokenSorter sorter;
  // The widest vocabulary outgrows the first table.
  for (const auto& [documents, width] : {std::pair(2000, 40), {1, 3}, {1500, 2}, {300, 12}}) {
    const Buffer ops = random_commit(random, documents, width);
    const std::string expected = sealed_bytes(ops.view(), nullptr);
    REQUIRE(!expected.empty());
    CHECK((sealed_bytes(ops.view(), &sorter) == expected));
  }
}
