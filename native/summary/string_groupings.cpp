// Groups of keywords, booleans and whole texts.
#include "base/numbering.h"
#include "segment/record.h"
#include "segment/terms.h"
#include "summary/grouping.h"

namespace rockchuck::summary {
namespace {

using segment::Space;

// Text has no column, so it is read from the stored documents.
class TextGrouping final : public Grouping {
public:
  TextGrouping(search::Snapshot& snapshot, FieldId field) : snapshot_(snapshot), field_(field) {}

  void begin_segment(size_t segment) override { segment_ = &snapshot_.segments()[segment]; }
  void read(std::span<const Doc> docs, Values& values, Array<uint32_t>& groups) override {
    values.is_one_each = false;
    values.has_lists = true;
    values.places.clear();
    groups.clear();
    for (uint32_t place = 0; place < docs.size(); ++place) {
      Deadline::check();
      for (ByteReader items(segment_->record(docs[place], snapshot_.work().record),
                            segment_->path());
           !items.done();) {
        const segment::Item item = segment::read_item(items);
        if (!item.is_text() || item.field != field_) continue;
        item.for_each_string([&](std::string_view text) {
          groups.push_back(texts_.number_of(text));
          values.places.push_back(place);
        });
      }
    }
  }

  size_t size() const override { return texts_.size(); }
  Value value_of(uint32_t group) override { return std::string(texts_.text_of(group)); }
  bool precedes(uint32_t a, uint32_t b) override { return texts_.text_of(a) < texts_.text_of(b); }

private:
  search::Snapshot& snapshot_;
  FieldId field_;
  const segment::Segment* segment_ = nullptr;
  TextNumbering texts_;
};

// A column holds the handles of terms, which differ from segment to segment. The first groups are
// the terms of the largest sealed segment, in their order, so that most documents need no text to
// find theirs. Each term of another segment is looked up there once, or else gets a later number.
class TermGrouping final : public Grouping {
public:
  TermGrouping(search::Snapshot& snapshot, NamedField field)
      : segments_(snapshot.segments()), field_(field) {
    segment::make_term(prefix_, Space::keyword, field.id);
    const segment::Segment* largest = nullptr;
    for (size_t i = 0; i < segments_.size(); ++i) {
      if (!segments_[i].is_live() && (largest == nullptr || segments_[i].docs() > largest->docs()))
        largest = &segments_[i];
    }
    if (largest != nullptr) take_first_groups_from(*largest);
  }

  void begin_segment(size_t segment) override {
    segment_ = &segments_[segment];
    values_.emplace(*segment_, field_.id);
    terms_ = segment_->terms();
    handles_ = {};
    groups_of_handles_.clear();
  }

  void read(std::span<const Doc> docs, Values& values, Array<uint32_t>& groups) override {
    values_->read(docs, values);
    groups.resize(values.size());
    if (segment_ != main_) {
      for (size_t i = 0; i < groups.size(); ++i) groups[i] = group_of_handle(values.values[i]);
      return;
    }
    const uint64_t* handles = values.values.data();
    uint32_t* out = groups.data();
    const auto first = static_cast<uint32_t>(first_handle_);
    uint32_t is_outside = 0;
    for (size_t i = 0, size = groups.size(), terms = main_terms_; i < size; ++i) {
      out[i] = static_cast<uint32_t>(handles[i]) - first;
      is_outside |= out[i] >= terms ? 1 : 0;
    }
    if (is_outside != 0) fail_corrupt(main_->path(), "a keyword is missing");
  }

  // The dictionary has the number of each term's documents.
  bool count_all(Callback<void(uint32_t, uint32_t)> visit) override {
    for (bool more = terms_->seek(prefix()); more && terms_->text().starts_with(prefix());
         more = terms_->next()) {
      Deadline::check_seldom();
      const uint32_t group = segment_ == main_
                                 ? static_cast<uint32_t>(terms_->handle() - first_handle_)
                                 : group_of_term(terms_->text());
      visit(group, terms_->postings().count);
    }
    return true;
  }

  size_t size() const override { return main_terms_ + others_.size(); }
  Value value_of(uint32_t group) override {
    const std::string_view text = segment::value_of_keyword(term_of(group));
    return field_.kind == segment::FieldKind::boolean ? Value(text == segment::kTrue)
                                                      : Value(std::string(text));
  }
  bool precedes(uint32_t a, uint32_t b) override {
    if (std::min(a, b) >= main_terms_) return term_of(a) < term_of(b);
    return place_of(a) < place_of(b);
  }

private:
  std::string_view prefix() const { return text_of(prefix_.view()); }

  void take_first_groups_from(const segment::Segment& segment) {
    main_cursor_ = segment.terms();
    if (!main_cursor_->seek(prefix()) || !main_cursor_->text().starts_with(prefix())) return;
    main_ = &segment;
    first_handle_ = main_cursor_->handle();
    Buffer end;
    main_cursor_->seek_before(
        segment::make_term(end, Space::keyword, field_.id, {&segment::kAfterText, 1}));
    main_terms_ = static_cast<uint32_t>(main_cursor_->handle() + 1 - first_handle_);
  }

  uint32_t group_of_handle(uint64_t handle) {
    const uint32_t number = handles_.number_of(handle);
    if (number == groups_of_handles_.size())
      groups_of_handles_.push_back(group_of_term(terms_->text_at(handle)));
    return groups_of_handles_[number];
  }

  uint32_t group_of_term(std::string_view term) {
    uint32_t before = main_terms_;
    if (main_ != nullptr && main_cursor_->seek(term)) {
      before = static_cast<uint32_t>(
          std::min<uint64_t>(main_cursor_->handle() - first_handle_, main_terms_));
      if (before < main_terms_ && main_cursor_->text() == term) return before;
    }
    const uint32_t other = others_.number_of(term);
    if (other == main_terms_before_.size()) main_terms_before_.push_back(before);
    return main_terms_ + other;
  }

  std::string_view term_of(uint32_t group) {
    return group < main_terms_ ? main_cursor_->text_at(first_handle_ + group)
                               : others_.text_of(group - main_terms_);
  }
  // Orders any group against one of the first.
  uint64_t place_of(uint32_t group) const {
    return group < main_terms_ ? uint64_t{group} * 2 + 1
                               : uint64_t{main_terms_before_[group - main_terms_]} * 2;
  }

  const segment::SegmentList& segments_;
  NamedField field_;
  Buffer prefix_; // of the field's terms

  const segment::Segment* main_ = nullptr;
  std::unique_ptr<segment::TermCursor> main_cursor_;
  uint64_t first_handle_ = 0;
  uint32_t main_terms_ = 0;
  TextNumbering others_;
  std::vector<uint32_t> main_terms_before_; // for each of the others

  const segment::Segment* segment_ = nullptr;
  std::optional<FieldValues> values_;
  std::unique_ptr<segment::TermCursor> terms_;
  Numbering handles_;
  std::vector<uint32_t> groups_of_handles_;
};

} // namespace

std::unique_ptr<Grouping> group_by_term(Context& context, NamedField field) {
  return std::make_unique<TermGrouping>(context.snapshot, field);
}

std::unique_ptr<Grouping> group_by_text(Context& context, NamedField field) {
  return std::make_unique<TextGrouping>(context.snapshot, field.id);
}

} // namespace rockchuck::summary
