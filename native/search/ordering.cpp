#include "search/ordering.h"

#include "codec/dictionary.h"
#include "segment/record.h"
#include "segment/terms.h"
#include "text/folding.h"

namespace rockchuck::search {

Rank Rank::copy_to(Arena& arena) const {
  const std::span<SortValue> copies = arena.copy(values);
  for (SortValue& value : copies) {
    if (!value.text.empty()) value.text = arena.copy(value.text);
  }
  return {copies, id};
}

bool Ordering::precedes(const Rank& a, const Rank& b) const {
  for (size_t i = 0; i < fields.size(); ++i) {
    const SortValue& own = a.values[i];
    const SortValue& other = b.values[i];
    if (own.head != other.head) return own.head < other.head;
    if (own.is_missing != other.is_missing) return other.is_missing;
    if (const int order = own.text.compare(other.text))
      return (order < 0) != fields[i].is_descending;
  }
  return ties == Order::newest ? a.id > b.id : a.id < b.id;
}

SortValueReader::SortValueReader(Snapshot& snapshot, size_t segment, const SortField& field)
    : snapshot_(&snapshot), segment_(segment), field_(field),
      column_(field.id ? snapshot.segments()[segment].column(*field.id) : codec::Column()) {}

SortValue SortValueReader::text_at(Doc doc) {
  const segment::Segment& segment = snapshot_->segments()[segment_];
  Deadline::check();
  std::optional<std::string_view> first;
  for (ByteReader items(segment.record(doc, snapshot_->work().record), segment.path());
       !first && !items.done();) {
    const segment::Item item = segment::read_item(items);
    if (!item.is_text() || item.field != field_.id) continue;
    item.for_each_string([&](std::string_view text) { first = first.value_or(text); });
  }
  return first ? value_of(fold(*first)) : SortValue();
}

SortValue SortValueReader::keyword_at(Doc doc) {
  const uint64_t handle = column_.at(doc);
  if (handle == 0) return {};
  FoldedKeywords& known = snapshot_->folded_keywords(segment_);
  if (const std::optional<std::string_view> folded = known.find(handle)) return value_of(*folded);
  if (!terms_) terms_ = snapshot_->segments()[segment_].terms();
  const std::string_view folded = fold(segment::value_of_keyword(terms_->text_at(handle)));
  if (snapshot_->may_keep_folded(folded.size())) known.add(handle, folded);
  return value_of(folded);
}

std::string_view SortValueReader::fold(std::string_view text) {
  folded_.clear();
  text::append_folded(snapshot_->work().analyzer, text.substr(0, kSortedTextBytes), folded_);
  return snapshot_->work().scratch.copy(std::string_view(folded_).substr(0, kSortedTextBytes));
}

SortValue SortValueReader::value_of(std::string_view folded) const {
  return {field_.head_of(codec::sort_prefix(folded)), false, folded};
}

RankReader::RankReader(Snapshot& snapshot, size_t segment, const Ordering& ordering)
    : scratch_(&snapshot.work().scratch), ids_(&snapshot.segments()[segment].ids()) {
  readers_.reserve(ordering.fields.size());
  for (const SortField& field : ordering.fields) readers_.emplace_back(snapshot, segment, field);
}

Rank RankReader::at(Doc doc) {
  const std::span<SortValue> values = scratch_->array<SortValue>(readers_.size());
  // Built in place: a copy of a value that was just stored stalls the processor.
  for (size_t i = 0; i < values.size(); ++i) new (&values[i]) SortValue(readers_[i].at(doc));
  return {values, ids_->id_of(doc)};
}

} // namespace rockchuck::search
