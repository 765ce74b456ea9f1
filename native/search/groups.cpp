#include "search/groups.h"

namespace rockchuck::search {

Groups::Group* Groups::find(Place place) {
  Deadline::check_seldom();
  Snapshot& snapshot = walk_.snapshot();
  const segment::Segment& segment = snapshot.segments()[place.segment];
  const uint64_t handle = segment.column(*request_.collapse).at(place.doc);
  if (handle == 0) return nullptr;
  auto& [handles, by_handle, terms, by_term] = *known_;
  const uint32_t seen = handles.number_of(place.segment << 32 | handle);
  if (seen < by_handle.size()) return by_handle[seen];
  const uint32_t number = terms.number_of(segment.terms()->text_at(handle));
  const bool is_new = number == by_term.size();
  Group* known = by_handle.emplace_back(is_new ? &by_term.emplace_back() : &by_term[number]);
  if (!is_new || !request_.after) return known;
  const std::string_view term = terms.text_of(number);
  for (size_t i = snapshot.segments().size(); i-- > 0 && !known->was_on_earlier_page;) {
    known->was_on_earlier_page = has_earlier_hit(i, term);
  }
  return known;
}

// Looks at the group's own documents, so that a cursor need not remember what was shown.
bool Groups::has_earlier_hit(size_t position, std::string_view term) {
  constexpr size_t kLikelyMembers = 16;
  Snapshot& snapshot = walk_.snapshot();
  const segment::Segment& segment = snapshot.segments()[position];
  const auto cursor = segment.terms();
  if (!cursor->seek(term) || cursor->text() != term) return false;
  match::Matcher* query = walk_.matcher_of(position);
  if (query == nullptr) return false;

  const codec::Column column = segment.column(*request_.collapse);
  RankReader ranks(snapshot, position, request_.ordering);
  const auto is_earlier_hit = [&](Doc doc) {
    if (column.at(doc) != cursor->handle()) return false;
    const Rank rank = ranks.at(doc);
    return rank.id < request_.end && !request_.ordering.precedes(*request_.after, rank);
  };
  const auto has_none = [&](match::Matches& members) {
    const std::span<Doc> docs = members.docs();
    return docs.empty() || std::ranges::none_of(docs.first(query->filter(docs.data(), docs.size())),
                                                is_earlier_hit);
  };
  Arena& scratch = snapshot.work().scratch;
  const Arena::Scope scope(scratch);
  match::Matcher* members =
      match::open_term({scratch, scratch, segment.docs()}, cursor->postings());
  return !match::walk(*members, scratch, match::all_of(segment.docs()), request_.ordering.ties,
                      kLikelyMembers, has_none);
}

} // namespace rockchuck::search
