#include "sealed/counted_lengths.h"

#include "base/position_list.h"
#include "segment/terms.h"

namespace rockchuck::sealed {

void LengthCounts::add(Doc doc, uint32_t tokens) {
  constexpr Doc kTableOneIn = 64;
  if (!table_.empty()) {
    table_[doc] += tokens;
    return;
  }
  few_[doc] += tokens;
  if (few_.size() <= docs_ / kTableOneIn) return;
  table_.resize(docs_);
  for (const auto& [own, length] : std::exchange(few_, {})) table_[own] = length;
}

CountedLengths count_lengths(const segment::Segment& segment) {
  CountedLengths counted;
  Array<Doc> docs;
  Buffer room;
  const std::unique_ptr<segment::TermCursor> terms = segment.terms();
  for (bool more = terms->seek(segment::first_token(room)); more; more = terms->next()) {
    docs.clear();
    const codec::Postings postings = terms->postings();
    const Bytes lists = codec::read_postings(postings, docs);
    LengthCounts& counts = counted.try_emplace(postings.field, segment.docs()).first->second;
    const uint8_t* at = lists.data();
    const uint8_t* const end = at + lists.size();
    for (const Doc doc : docs) {
      PositionReader list(at, end);
      uint32_t tokens = 0;
      while (list.next()) ++tokens;
      if (tokens > 0) counts.add(doc, tokens);
      at = list.end();
    }
  }
  return counted;
}

} // namespace rockchuck::sealed
