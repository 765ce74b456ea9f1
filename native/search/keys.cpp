#include "search/keys.h"

#include "base/deadline.h"
#include "segment/record.h"
#include "segment/terms.h"

namespace rockchuck::search {
namespace {

using segment::make_term;
using segment::Space;

// The least text that sorts after a term.
std::string just_after(std::string_view term) {
  return std::string(term) + '\0';
}

// A sealed segment's first empty ranges are those outside its keys. Keys that follow time, as in a
// queue or a log, then cost next to nothing in the segments that cannot hold them.
EmptyKeyRanges& empty_ranges_of(Snapshot& snapshot, size_t position) {
  EmptyKeyRanges& ranges = snapshot.empty_key_ranges(position);
  const segment::Segment& segment = snapshot.segments()[position];
  if (ranges.docs_seen != 0 || segment.is_live()) return ranges;
  std::array<Buffer, 2> rooms;
  const std::string_view begin = make_term(rooms[0], Space::key, "");
  const std::string_view end = make_term(rooms[1], Space::branch, "");
  const std::unique_ptr<segment::TermCursor> terms = segment.terms();
  if (terms->seek(begin) && terms->text() < end) {
    ranges.add(begin, terms->text());
    if (terms->seek_before(end)) ranges.add(just_after(terms->text()), end);
  } else {
    ranges.add(begin, end);
  }
  ranges.docs_seen = segment.docs();
  return ranges;
}

// One segment's keys within a range, less the deleted ones. Only the last document with a key can
// be alive, for it replaced the others.
class KeyCursor {
public:
  KeyCursor(Snapshot& snapshot, size_t position, std::string_view from, std::string_view to,
            bool reverse)
      : work_(&snapshot.work()), segment_(&snapshot.segments()[position]),
        deleted_(&snapshot.labels().deleted(position)),
        ranges_(&empty_ranges_of(snapshot, position)), from_(from), to_(to), reverse_(reverse) {
    account_for_new_keys();
  }

  // If an empty range shows that the first key is further on, the cursor waits at that range's end,
  // and opens the segment's terms only when the scan gets there.
  bool start() {
    const EmptyKeyRanges::Range* range = reverse_ ? nullptr : ranges_->holding(from_);
    if (range == nullptr) return advance();
    term_ = range->to;
    return term_ < to_;
  }
  bool is_waiting() const { return terms_ == nullptr; }
  bool advance() {
    if (!is_waiting()) return settle(step(), std::nullopt);
    terms_ = segment_->terms();
    const std::string_view edge = reverse_ ? to_ : from_;
    const EmptyKeyRanges::Range* range = reverse_ ? nullptr : ranges_->holding(edge);
    return settle(range != nullptr ? jump(*range) : seek(edge), edge);
  }

  std::string_view term() const { return term_; }
  Id id() const { return segment_->ids().id_of(doc_); }

private:
  bool seek(std::string_view edge) {
    return reverse_ ? terms_->seek_before(edge) : terms_->seek(edge);
  }
  bool step() { return reverse_ ? terms_->previous() : terms_->next(); }
  bool jump(const EmptyKeyRanges::Range& range) {
    work_->term.clear();
    work_->term.append(bytes_of(reverse_ ? range.from : range.to));
    return seek(text_of(work_->term.view()));
  }

  // Moves on to a key that is alive. If it passes several deleted ones, it records them as an empty
  // range, which begins at `edge` or else at the first of them.
  bool settle(bool found, std::optional<std::string_view> edge) {
    constexpr size_t kWorthRemembering = 4;
    std::string first_dead;
    size_t passed = 0;
    while (found) {
      Deadline::check_seldom();
      term_ = terms_->text();
      found = reverse_ ? term_ >= from_ : term_ < to_;
      if (!found || !deleted_->contains(doc_ = terms_->postings().last)) break;
      if (passed++ == 0 && !edge)
        edge = first_dead = reverse_ ? just_after(term_) : std::string(term_);
      const EmptyKeyRanges::Range* range = ranges_->holding(term_);
      found = range != nullptr ? jump(*range) : step();
    }
    if (passed < kWorthRemembering) return found;
    if (reverse_) {
      ranges_->add(found ? just_after(term_) : std::string(from_), *edge);
    } else {
      ranges_->add(*edge, found ? term_ : to_);
    }
    return found;
  }

  void account_for_new_keys() {
    // Past this many, finding the ranges again costs no more than mending them.
    constexpr Doc kMostNewKeys = 8192;
    const Doc seen = std::exchange(ranges_->docs_seen, segment_->docs());
    if (segment_->docs() - seen > kMostNewKeys) ranges_->clear();
    for (Doc doc = seen; doc < segment_->docs() && !ranges_->empty(); ++doc) {
      if (deleted_->contains(doc)) continue;
      const std::string_view key =
          segment::key_of({segment_->record(doc, work_->record), segment_->path()});
      if (!key.empty()) ranges_->split_at(make_term(work_->term, Space::key, key));
    }
  }

  plan::Workspace* work_;
  const segment::Segment* segment_;
  const labels::DocSet* deleted_;
  EmptyKeyRanges* ranges_;
  std::unique_ptr<segment::TermCursor> terms_;
  std::string_view from_;
  std::string_view to_;
  bool reverse_;
  std::string_view term_;
  Doc doc_ = 0;
};

} // namespace

Id id_of_key(Snapshot& snapshot, std::string_view key) {
  const Arena::Scope scope(snapshot.work().nodes);
  const std::string_view term = make_term(snapshot.work().term, Space::key, key);
  for (size_t i = snapshot.segments().size(); i-- > 0;) {
    // A key in an empty range is absent or deleted there. If it was deleted, so are its older
    // documents.
    if (!snapshot.segments()[i].is_live() && empty_ranges_of(snapshot, i).holding(term) != nullptr)
      continue;
    ArenaList<codec::Postings> found(snapshot.work().nodes);
    snapshot.segments()[i].find(term, segment::kNoField, found);
    if (found.empty()) continue;
    const Doc doc = found[0].last;
    return snapshot.labels().deleted(i).contains(doc) ? 0 : snapshot.segments()[i].ids().id_of(doc);
  }
  return 0;
}

void scan_keys(Snapshot& snapshot, const Scan& scan,
               Callback<void(std::string_view key, Id id)> visit) {
  auto [from, to] = plan::terms_of(scan.range, snapshot.work());
  if (scan.resume_after) {
    Buffer& term = snapshot.work().term;
    make_term(term, Space::key, *scan.resume_after);
    if (!scan.reverse) term.push_back(0);
    const std::string_view edge = snapshot.work().nodes.copy(text_of(term.view()));
    if (scan.reverse) to = std::min(to, edge);
    if (!scan.reverse) from = std::max(from, edge);
  }
  if (from >= to) return;

  std::vector<KeyCursor> cursors;
  cursors.reserve(snapshot.segments().size());
  ArenaList<KeyCursor*> started(snapshot.work().nodes);
  for (size_t i = 0; i < snapshot.segments().size(); ++i) {
    if (snapshot.labels().deleted(i).size() == snapshot.segments()[i].docs()) continue;
    KeyCursor& cursor = cursors.emplace_back(snapshot, i, from, to, scan.reverse);
    if (cursor.start()) started.push_back(&cursor);
  }
  const auto is_later = [&](const KeyCursor* a, const KeyCursor* b) {
    return scan.reverse ? a->term() < b->term() : a->term() > b->term();
  };
  std::span<KeyCursor*> heap = started.view();
  std::ranges::make_heap(heap, is_later);
  for (size_t left = scan.limit; left > 0 && !heap.empty();) {
    std::ranges::pop_heap(heap, is_later);
    KeyCursor& first = *heap.back();
    if (!first.is_waiting()) {
      visit(first.term().substr(1), first.id());
      --left;
    }
    if (left > 0 && first.advance()) {
      std::ranges::push_heap(heap, is_later);
    } else {
      heap = heap.first(heap.size() - 1);
    }
  }
}

} // namespace rockchuck::search
