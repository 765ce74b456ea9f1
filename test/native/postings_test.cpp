#include <doctest/doctest.h>

#include <set>

#include "base/position_list.h"
#include "codec/dictionary_writer.h"
#include "random.h"
#include "sealed_file.h"
#include "simd/kernels.h"

using namespace rockchuck;
using namespace rockchuck::codec;
using namespace rockchuck::test;

namespace {

using Positions = std::vector<uint32_t>;

struct Term {
  std::vector<Doc> docs;
  std::vector<Positions> positions; // empty for a term that has none
};

// Mostly of one width, with a few far wider, which become exceptions.
Term random_term(Random& random) {
  constexpr std::array<size_t, 12> kCounts = {1, 2, 3, 17, 127, 128, 129, 256, 257, 513, 700, 3000};
  const size_t count = random.among(kCounts);
  const auto width = static_cast<unsigned>(random.below(13));
  const bool has_leaps = random.one_in(2);
  const bool has_positions = random.one_in(2);
  Term term;
  for (uint64_t doc = random.up_to_width(23); term.docs.size() < count && doc < kMaxSegmentDocs;) {
    term.docs.push_back(static_cast<Doc>(doc));
    doc += 1 + random.up_to_width(has_leaps && random.one_in(20) ? 22 : width);
    if (!has_positions) continue;
    Positions& own = term.positions.emplace_back();
    for (uint64_t at = random.up_to_width(27); own.empty() || random.one_in(2);) {
      own.push_back(static_cast<uint32_t>(at));
      at += 1 + random.up_to_width(12);
    }
  }
  return term;
}

Buffer lists_of(const Term& term) {
  Buffer lists;
  for (const Positions& own : term.positions) {
    uint32_t least = 0;
    for (const uint32_t position : own) {
      lists.extend(put_last_gap(lists.room(kMaxGapBytes), position - least));
      lists.back() &= ~kListEnd;
      least = position + 1;
    }
    lists.back() |= kListEnd;
  }
  return lists;
}

Positions first_list(Bytes lists) {
  Positions positions;
  for (PositionReader reader(lists.data(), lists.data() + lists.size()); reader.next();) {
    positions.push_back(reader.position());
  }
  return positions;
}

void check_blocks(const Term& term, const BlockList& list, Random& random) {
  REQUIRE(list.blocks() == divide_up(term.docs.size(), kBlockDocs));
  for (uint32_t block = 0; block < list.blocks(); ++block) {
    const size_t first = size_t{block} * kBlockDocs;
    const auto own = std::span(term.docs).subspan(first);
    std::vector<Doc> room(kBlockDocs + kPadding / sizeof(Doc));
    REQUIRE(std::ranges::equal(list.docs(block, room.data()),
                               own.first(std::min<size_t>(kBlockDocs, own.size()))));
    if (term.positions.empty()) continue;
    REQUIRE(first_list(list.lists(block, block + 1)) == term.positions[first]);
  }
  for (int probe = 0; probe < 20; ++probe) {
    const auto doc = static_cast<Doc>(random.among(term.docs) + random.below(2));
    const auto place =
        static_cast<uint32_t>(std::ranges::lower_bound(term.docs, doc) - term.docs.begin());
    const uint32_t block = place == term.docs.size() ? list.blocks() : place / kBlockDocs;
    REQUIRE(list.find(doc, static_cast<uint32_t>(
                               random.below(std::min(block + 1, list.blocks())))) == block);
  }
}

void check_dense(const Term& term, const DenseList& list) {
  uint32_t previous_stripe = UINT32_MAX;
  for (size_t i = 0; i < term.docs.size(); ++i) {
    const Doc doc = term.docs[i];
    const uint32_t stripe = (doc - list.base()) / simd::kStripeDocs;
    if (std::exchange(previous_stripe, stripe) == stripe) continue;
    REQUIRE((*list.words(doc / 64 * 64, doc / 64 * 64 + 64) >> doc % 64 & 1) == 1);
    if (term.positions.empty()) continue;
    list.touch_positions(doc, doc);
    REQUIRE(first_list(list.lists().subspan(list.stripes()[stripe])) == term.positions[i]);
  }
}

} // namespace

TEST_CASE("postings of every shape give back their documents and positions") {
  Random random(1);
  std::vector<Term> terms(600);
  for (Term& term : terms) term = random_term(random);
  const SealedFile file([&](Sink& sink, Buffer& contents) {
    DictionaryWriter writer(sink);
    Buffer text;
    text.push_back('t');
    FieldId field = 0;
    for (const Term& term : terms) {
      writer.add(text_of(text.view()), field++, term.docs, lists_of(term).view());
    }
    writer.finish(contents);
  });

  ByteReader contents = file.contents();
  const Dictionary dictionary(file.source(), contents, kMaxSegmentDocs);
  DictionaryCursor cursor(dictionary);
  std::set<std::tuple<bool, bool, bool>> shapes;
  for (uint32_t ordinal = 0; ordinal < terms.size(); ++ordinal) {
    CAPTURE(ordinal);
    const Term& term = terms[ordinal];
    REQUIRE(cursor.move_to(ordinal));
    const Postings postings = cursor.postings();
    REQUIRE(postings.count == term.docs.size());
    REQUIRE(postings.last == term.docs.back());
    Array<Doc> docs;
    const Bytes lists = read_postings(postings, docs);
    REQUIRE(std::ranges::equal(docs, term.docs));
    REQUIRE(std::ranges::equal(lists, lists_of(term)));
    if (postings.is_dense()) {
      check_dense(term, DenseList(postings));
    } else {
      check_blocks(term, BlockList(postings), random);
    }
    shapes.emplace(postings.count > kBlockDocs, postings.is_dense(), lists.empty());
  }
  // One block, several, and a bitmap; each with and without positions.
  CHECK(shapes.size() == 6);
}
