#include "sealed/columns_writer.h"

#include "segment/terms.h"

namespace rockchuck::sealed {
namespace {

// A table with a place for every document is used once one in this many has a value.
constexpr Doc kTableOneIn = 16;

} // namespace

ColumnsWriter::ColumnsWriter(std::span<const MergeInput> inputs, const segment::Catalog& catalog,
                             Doc docs, codec::Sink& sink)
    : inputs_(inputs), docs_(docs), sink_(sink), lengths_(catalog.fields().size()) {
  for (const MergeInput& input : inputs) {
    counted_.push_back(input.segment().has_all_columns() ? CountedLengths()
                                                         : count_lengths(input.segment()));
  }
  for (size_t field = 0; field < catalog.fields().size(); ++field) {
    const segment::FieldKind kind = catalog.fields()[field].kind;
    if (is_numeric(kind)) write_numbers(static_cast<FieldId>(field));
    if (kind == segment::FieldKind::text) write_lengths(static_cast<FieldId>(field));
  }
  counted_.clear();
}

void ColumnsWriter::write_numbers(FieldId field) {
  codec::FieldColumnsWriter writer(docs_);
  for (const MergeInput& input : inputs_) {
    const segment::Segment& segment = input.segment();
    segment.column(field).for_each(segment.docs(), [&](Doc doc, uint64_t value) {
      if (input.survives(doc)) writer.add_first(input.target_of(doc), value);
    });
    const codec::MoreValues more = segment.more_values(field);
    codec::MoreValuesCursor values(more);
    more.starts.for_each(segment.docs(), [&](Doc doc, uint64_t start) {
      if (!input.survives(doc)) return;
      values.for_each_from(start,
                           [&](uint64_t value) { writer.add_more(input.target_of(doc), value); });
    });
  }
  put_field(field, writer);
}

void ColumnsWriter::write_lengths(FieldId field) {
  codec::FieldColumnsWriter writer(docs_);
  Lengths& kept = lengths_[field];
  Doc docs = 0;
  uint64_t tokens = 0;
  const auto keep = [&](Doc doc, uint16_t length) {
    if (docs > docs_ / kTableOneIn + 1) {
      kept.lengths[doc] = length;
      return;
    }
    kept.docs.push_back(doc);
    kept.lengths.push_back(length);
    if (docs <= docs_ / kTableOneIn) return;
    Array<uint16_t> table;
    std::fill_n(table.extend(docs_), docs_, 0);
    for (size_t i = 0; i < kept.docs.size(); ++i) table[kept.docs[i]] = kept.lengths[i];
    kept = {{}, std::move(table)};
  };
  for (size_t i = 0; i < inputs_.size(); ++i) {
    const MergeInput& input = inputs_[i];
    const auto add = [&](Doc doc, uint64_t length) {
      if (!input.survives(doc)) return;
      ++docs;
      tokens += length;
      writer.add_first(input.target_of(doc), length);
      keep(input.target_of(doc), static_cast<uint16_t>(std::min<uint64_t>(length, UINT16_MAX)));
    };
    if (input.segment().has_all_columns())
      input.segment().column(field).for_each(input.segment().docs(), add);
    if (const auto own = counted_[i].find(field); own != counted_[i].end())
      own->second.for_each(add);
  }
  if (docs > 0) kept.average = static_cast<float>(static_cast<double>(tokens) / docs);
  put_field(field, writer, docs, tokens);
}

codec::PostingLengths ColumnsWriter::lengths_of(FieldId field, std::span<const Doc> docs) {
  if (field >= lengths_.size() || lengths_[field].lengths.empty()) return {};
  const Lengths& kept = lengths_[field];
  gathered_.resize(docs.size());
  if (kept.docs.empty()) {
    for (size_t i = 0; i < docs.size(); ++i) gathered_[i] = kept.lengths[docs[i]];
  } else {
    const Doc* at = kept.docs.begin();
    for (size_t i = 0; i < docs.size(); ++i) {
      at = std::lower_bound(at, kept.docs.end() - 1, docs[i]);
      gathered_[i] = kept.lengths[static_cast<size_t>(at - kept.docs.begin())];
    }
  }
  return {gathered_.view(), kept.average};
}

void ColumnsWriter::add_keyword(const MergeInput& input, const segment::TermCursor& term,
                                uint32_t handle) {
  const FieldId field = segment::field_of_keyword(term.text());
  if (field != keyword_field_) end_keyword_field();
  keyword_field_ = field;
  first_handles_.resize(docs_);
  found_.clear();
  codec::read_postings(term.postings(), found_);
  codec::ColumnCursor first(input.segment().column(field));
  const uint64_t old_handle = term.handle();
  for (const Doc doc : found_) {
    if (!input.survives(doc)) continue;
    const Doc target = input.target_of(doc);
    if (first.at(doc) != old_handle) {
      more_handles_.push_back(uint64_t{target} << 32 | handle);
    } else if (std::exchange(first_handles_[target], handle) == 0) {
      docs_with_first_.push_back(target);
    }
  }
}

void ColumnsWriter::end_keyword_field() {
  if (docs_with_first_.empty() && more_handles_.empty()) return;
  codec::FieldColumnsWriter writer(docs_);
  const auto take_first = [&](Doc doc) {
    if (const uint32_t handle = std::exchange(first_handles_[doc], 0))
      writer.add_first(doc, handle);
  };
  if (docs_with_first_.size() > docs_ / kTableOneIn) {
    for (Doc doc = 0; doc < docs_; ++doc) take_first(doc);
  } else {
    std::ranges::sort(docs_with_first_);
    std::ranges::for_each(docs_with_first_, take_first);
  }
  std::ranges::sort(more_handles_);
  for (const uint64_t pair : more_handles_)
    writer.add_more(static_cast<Doc>(pair >> 32), pair & UINT32_MAX);
  keyword_writers_.insert_or_assign(keyword_field_, std::move(writer));
  docs_with_first_.clear();
  more_handles_.clear();
}

const Buffer& ColumnsWriter::finish() {
  end_keyword_field();
  for (auto& [field, writer] : keyword_writers_) {
    if (field < lengths_.size()) put_field(field, writer);
  }
  return section_;
}

void ColumnsWriter::put_field(FieldId field, codec::FieldColumnsWriter& writer, Doc docs,
                              uint64_t tokens) {
  if (writer.empty()) return;
  for (const uint64_t number : {uint64_t{field}, uint64_t{docs}, tokens})
    put_varint(section_, number);
  writer.finish(sink_, section_);
}

} // namespace rockchuck::sealed
