#include "sealed/stored_labels.h"

namespace rockchuck::sealed {
namespace {

using codec::Column;
using segment::Segment;

constexpr std::string_view kBadLabels = "its labels are inconsistent";

bool is(LabelRole role, FieldId field) {
  return field == static_cast<FieldId>(role);
}

} // namespace

StoredLabels::StoredLabels(const codec::Source& source, ByteReader& contents, Doc docs)
    : docs_(docs), patches_(source, contents),
      dictionary_(source, contents, std::max(docs, patches_.size())),
      doc_sets_(Column::sealed(source, contents.varint(), docs)),
      patch_sets_(Column::sealed(source, contents.varint(), patches_.size())),
      sets_(contents.varint_up_to(UINT32_MAX)),
      set_parents_(Column::sealed(source, contents.varint(), sets_)),
      set_labels_(Column::sealed(source, contents.varint(), sets_)) {}

codec::Postings StoredLabels::postings_of(const codec::TermBlock& block, uint32_t term) const {
  const codec::Postings postings = block.postings(term);
  if (postings.last >= (is(LabelRole::own, postings.field) ? docs_ : patches())) {
    dictionary_.source().damaged(kBadLabels);
  }
  return postings;
}

codec::Postings StoredLabels::labelled(std::string_view label) const {
  codec::Postings found;
  dictionary_.for_each_equal(label, [&](const auto& block, uint32_t term) {
    if (is(LabelRole::own, block.field(term))) found = postings_of(block, term);
  });
  return found;
}

void StoredLabels::changes_to(std::string_view label, Id begin, Id end,
                              Segment::ChangeVisitor visit) const {
  const Doc first = patches_.lower_bound(begin);
  const Doc stop = patches_.lower_bound(end, first);
  if (first == stop) return;
  dictionary_.for_each_equal(label, [&](const auto& block, uint32_t term) {
    if (is(LabelRole::own, block.field(term))) return;
    const bool attached = is(LabelRole::attached, block.field(term));
    Array<Doc> rows;
    codec::read_postings(postings_of(block, term), rows);
    for (const Doc row : rows) {
      if (first <= row && row < stop) visit(patches_.id_of(row), attached);
    }
  });
}

void StoredLabels::visit_set(uint64_t set, Segment::LabelVisitor visit) const {
  codec::DictionaryCursor cursor(dictionary_);
  // A set's parent has a lower number, so this ends.
  for (uint64_t limit = sets_; set != 0; set = set_parents_.at(static_cast<Doc>(limit = set))) {
    if (set >= limit ||
        !cursor.move_to(static_cast<uint32_t>(set_labels_.at(static_cast<Doc>(set))))) {
      dictionary_.source().damaged(kBadLabels);
    }
    visit(cursor.text(), !is(LabelRole::detached, cursor.field()));
  }
}

void StoredLabels::labels_of(Doc doc, Segment::LabelVisitor visit) const {
  visit_set(doc_sets_.at(doc), visit);
}

void StoredLabels::changes_of(Id id, Segment::LabelVisitor visit) const {
  if (const std::optional<Doc> row = patches_.find(id)) visit_set(patch_sets_.at(*row), visit);
}

void StoredLabels::names(std::string_view prefix,
                         Callback<void(std::string_view, bool)> visit) const {
  codec::DictionaryCursor cursor(dictionary_);
  for (uint32_t ordinal = dictionary_.lower_bound(prefix);
       cursor.move_to(ordinal) && cursor.text().starts_with(prefix); ++ordinal) {
    visit(cursor.text(), !is(LabelRole::own, cursor.field()));
  }
}

} // namespace rockchuck::sealed
