#include "live/live_segment.h"

#include "base/limits.h"
#include "codec/dictionary.h"
#include "segment/terms.h"

namespace rockchuck::live {

using codec::Postings;
using segment::Space;

os::Mapping map_segment(const os::File& file, size_t capacity, os::Access access,
                        const codec::FileIdentity& identity) {
  os::Mapping mapping(file, capacity, access);
  if (file.size() < sizeof(Header)) fail_corrupt(file.path(), "it is cut short");
  codec::FileHeader::check(mapping.bytes(), identity, file.path());
  // The file grows before this number does.
  const uint64_t reserved = acquire(Memory(mapping.bytes().data()).header().reserved);
  if (file.size() < reserved) fail_corrupt(file.path(), "it is cut short");
  return mapping;
}

// Passes over terms that have no documents in view, which labels never have.
class LiveSegment::Cursor final : public segment::TermCursor {
public:
  explicit Cursor(const LiveSegment& segment) : segment_(segment) {}

  bool seek(std::string_view text) override {
    ahead_ = nullptr;
    return settle(segment_.around(text).second);
  }
  bool next() override {
    look_ahead();
    return settle(segment_.after(*term_));
  }
  bool seek_before(std::string_view text) override {
    while ((term_ = segment_.around(text).first) != nullptr && !load()) text = term_->text();
    return term_ != nullptr;
  }
  bool previous() override { return seek_before(text()); }

  std::string_view text() const override { return term_->text(); }
  Postings postings() const override { return postings_; }
  uint64_t handle() const override { return segment_.memory_.handle_of(*term_); }
  std::string_view text_at(uint64_t handle) override {
    term_ = &segment_.memory_.at<Term>(static_cast<Offset>(handle * 8));
    load();
    return text();
  }

private:
  // Neighbours in order lie anywhere in memory, so a long walk fetches them some steps early.
  void look_ahead() {
    constexpr int kSteps = 4;
    int steps = 1;
    if (ahead_ == nullptr) std::tie(ahead_, steps) = std::pair(term_, kSteps);
    for (; steps > 0 && ahead_ != nullptr; --steps) {
      __builtin_prefetch(&segment_.memory_.at<uint8_t>(acquire(ahead_->docs)));
      __builtin_prefetch(&segment_.memory_.at<uint8_t>(acquire(ahead_->lists.offset)));
      ahead_ = segment_.after(*ahead_);
      __builtin_prefetch(ahead_);
    }
    if (ahead_ != nullptr) __builtin_prefetch(ahead_ + 1);
  }
  bool load() {
    postings_ = segment_.postings_of(*term_);
    return postings_.count > 0;
  }
  bool settle(const Term* term) {
    for (term_ = term; term_ != nullptr && !load();) term_ = segment_.after(*term_);
    return term_ != nullptr;
  }

  const LiveSegment& segment_;
  const Term* term_ = nullptr;
  const Term* ahead_ = nullptr;
  Postings postings_;
};

LiveSegment::LiveSegment(std::shared_ptr<const os::Mapping> mapping, std::string path, Id first_id,
                         uint64_t sequence)
    : Segment({first_id, first_id, sequence, sequence - 1}), mapping_(std::move(mapping)),
      memory_(mapping_->bytes().data()), source_(mapping_->bytes(), std::move(path)) {}

void LiveSegment::advance(uint32_t commits) {
  const std::span<const Extent> extents = memory_.items<Extent>(header().commits);
  if (commits > extents.size()) source_.damaged("it lacks commits that were published");
  if (commits > 0) extent_ = extents[commits - 1];
  placement_.end_id = placement_.first_id + extent_.docs;
  ids_ = {placement_.first_id, extent_.docs};
}

const Term* LiveSegment::look_up(std::string_view text, FieldId field) const {
  Offset term = 0;
  memory_.slot_of({memory_.seed(), text, field}, term);
  return term_at(term);
}

std::pair<const Term*, const Term*> LiveSegment::around(std::string_view text) const {
  const uint64_t prefix = codec::sort_prefix(text);
  const auto is_below = [&](const Term& term) {
    const uint64_t own = term.sort_prefix();
    return own != prefix ? own < prefix : term.text() < text;
  };
  const Term* below = nullptr;
  const Term* next = nullptr;
  const Offset* links = header().first_terms.data();
  for (size_t level = kLevels; level-- > 0;) {
    while ((next = term_at(acquire(links[level]))) != nullptr && is_below(*next)) {
      below = next;
      links = next->links();
    }
  }
  return {below, next};
}

Postings LiveSegment::postings_of(const Term& term) const {
  const uint32_t tally = acquire(term.tally);
  const Offset docs = acquire(term.docs);
  Postings postings{.count = count_of(tally), .last = last_doc_of(tally), .field = term.field};
  postings.lists = memory_.items<uint8_t>(term.lists);
  const Doc visible = extent_.docs;
  if (postings.count <= 1) return postings.last < visible ? postings : Postings{};

  if ((docs & kFlag) == 0) {
    const Doc* array = &memory_.at<Doc>(docs);
    if (postings.last >= visible) {
      const Doc* end = std::lower_bound(array, array + postings.count, visible);
      postings.count = static_cast<uint32_t>(end - array);
      postings.last = end == array ? 0 : end[-1];
    }
    postings.docs = {&memory_.at<uint8_t>(docs), postings.count * sizeof(Doc)};
    return postings;
  }
  const auto& bitmap = memory_.at<Bitmap>(docs - kFlag);
  if (postings.last >= visible) {
    size_t word = visible / 64;
    uint64_t bits = codec::low_bits(acquire(bitmap.bits[word]), visible % 64);
    postings.count = static_cast<uint32_t>(simd::kernels.popcount(bitmap.bits.data(), word) +
                                           static_cast<size_t>(std::popcount(bits)));
    if (postings.count == 0) return {};
    while (bits == 0) bits = bitmap.bits[--word];
    postings.last = static_cast<Doc>(word * 64 + codec::width_of(bits) - 1);
  }
  postings.shape = Postings::Shape::bitmap;
  postings.docs = object_bytes(bitmap.bits);
  postings.stripes = bitmap.stripes.data();
  return postings;
}

void LiveSegment::find(std::string_view text, segment::Fields fields,
                       ArenaList<Postings>& out) const {
  const auto add = [&](const Term& term) {
    if (const Postings postings = postings_of(term); postings.count > 0) out.push_back(postings);
  };
  constexpr size_t kMostProbes = 8; // beyond which the skip list is quicker
  if (fields.size() <= kMostProbes) {
    for (const FieldId field : fields) {
      if (const Term* term = look_up(text, field)) add(*term);
    }
    return;
  }
  for (const Term* term = around(text).second; term != nullptr && term->text() == text;
       term = after(*term)) {
    if (segment::has_field(fields, term->field)) add(*term);
  }
}

bool LiveSegment::find_range(std::string_view from, std::string_view to, segment::Fields fields,
                             Doc /*since*/, PostingsVisitor visit) const {
  for (const Term* term = around(from).second; term != nullptr && term->text() < to;
       term = after(*term)) {
    Deadline::check_seldom();
    if (!segment::has_field(fields, term->field)) continue;
    if (const Postings postings = postings_of(*term); postings.count > 0) visit(postings);
  }
  return false;
}

std::unique_ptr<segment::TermCursor> LiveSegment::terms() const {
  return std::make_unique<Cursor>(*this);
}

const LiveField* LiveSegment::field_of(FieldId field) const {
  const std::span<const Offset> fields = memory_.items<Offset>(header().columns);
  const Offset own = field < fields.size() ? acquire(fields[field]) : 0;
  return own == 0 ? nullptr : &memory_.at<LiveField>(own);
}

codec::Column LiveSegment::sparse_column(std::span<const codec::SparseEntry> entries) const {
  const auto offset = reinterpret_cast<const uint8_t*>(entries.data()) - mapping_->bytes().data();
  return codec::Column::sparse(source_, static_cast<uint64_t>(offset), entries.size());
}

codec::Column LiveSegment::column_of(const LiveColumn& column) const {
  if (const Offset headers = acquire(column.headers)) return {source_, headers, 0};
  return sparse_column(memory_.items<codec::SparseEntry>(column.entries));
}

codec::Column LiveSegment::column(FieldId field) const {
  const LiveField* own = field_of(field);
  return own == nullptr ? codec::Column() : column_of(own->first);
}

codec::MoreValues LiveSegment::more_values(FieldId field) const {
  const LiveField* own = field_of(field);
  if (own == nullptr) return {};
  const auto more = memory_.items<codec::SparseEntry>(own->more);
  if (more.empty()) return {};
  return {column_of(own->starts), sparse_column(more), more.back().row + 1};
}

Bytes LiveSegment::record(Doc doc, Buffer& /*room*/) const {
  return memory_.record(doc);
}

void LiveSegment::changes_to(std::string_view label, Id begin, Id end, uint32_t since,
                             ChangeVisitor visit) const {
  std::array<char, 1 + limits::kNameBytes + kPadding> room;
  if (label.size() > limits::kNameBytes) return;
  room[0] = static_cast<char>(Space::label);
  store(&room[1], uint64_t{0});
  std::ranges::copy(label, &room[1]);
  const Term* term = look_up({room.data(), 1 + label.size()}, 0);
  if (term == nullptr) return;
  const std::span<const uint32_t> numbers = memory_.items<uint32_t>(term->lists);
  const std::span<const Change> changes = memory_.items<Change>(header().changes);
  for (auto number = std::ranges::lower_bound(numbers, since);
       number != numbers.end() && *number < extent_.changes; ++number) {
    const Change& change = changes[*number];
    if (begin <= change.id && change.id < end) visit(change.id, (change.label & kFlag) != 0);
  }
}

void LiveSegment::changes_of(Id id, LabelVisitor visit) const {
  const uint32_t* buckets = &memory_.at<uint32_t>(acquire(header().change_buckets));
  uint32_t number = acquire(buckets[id % kChangeBuckets]);
  const std::span<const Change> changes = memory_.items<Change>(header().changes);
  for (; number != 0; number = changes[number - 1].previous) {
    const Change& change = changes[number - 1];
    if (change.id != id || number > extent_.changes) continue;
    visit(memory_.at<Term>(change.label & ~kFlag).text().substr(1), (change.label & kFlag) != 0);
  }
}

void LiveSegment::label_names(std::string_view prefix,
                              Callback<void(std::string_view, bool)> visit) const {
  Buffer room;
  const std::string_view first = segment::make_term(room, Space::label, prefix);
  for (const Term* term = around(first).second; term != nullptr && term->text().starts_with(first);
       term = after(*term)) {
    visit(term->text().substr(1), true);
  }
}

} // namespace rockchuck::live
