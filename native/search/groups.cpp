#include "search/groups.h"

namespace rockchuck::search {

Groups::Group* Groups::find(Place place) {
  Deadline::check_seldom();
  Snapshot& snapshot = walk_.snapshot();
  const segment::Segment& segment = snapshot.segments()[place.segment];
  const uint64_t handle = segment.column(*request_.collapse).at(place.doc);
  if (handle == 0) return nullptr;
  Group*& known = by_handle_[place.segment << 32 | handle];
  if (known != nullptr) return known;
  const auto [entry, is_new] = by_term_.try_emplace(std::string(segment.terms()->text_at(handle)));
  known = &entry->second;
  if (!is_new || !request_.after) return known;
  const std::string_view term = snapshot.work().nodes.copy(entry->first);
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
