#include "sealed/sealed_segment.h"

#include "segment/record.h"

namespace rockchuck::sealed {
namespace {

class Cursor final : public segment::TermCursor {
public:
  explicit Cursor(const codec::Dictionary& dictionary)
      : dictionary_(dictionary), cursor_(dictionary) {}

  bool seek(std::string_view text) override {
    return cursor_.move_to(dictionary_.lower_bound(text));
  }
  bool seek_before(std::string_view text) override {
    return cursor_.move_to(dictionary_.lower_bound(text) - 1);
  }
  bool next() override { return cursor_.move_to(cursor_.ordinal() + 1); }
  bool previous() override { return cursor_.move_to(cursor_.ordinal() - 1); }

  std::string_view text() const override { return cursor_.text(); }
  codec::Postings postings() const override { return cursor_.postings(); }
  uint64_t handle() const override { return cursor_.ordinal() + uint64_t{1}; }
  std::string_view text_at(uint64_t handle) override {
    if (!cursor_.move_to(static_cast<uint32_t>(handle - 1))) {
      dictionary_.source().damaged("a keyword is missing");
    }
    return text();
  }

private:
  const codec::Dictionary& dictionary_;
  codec::DictionaryCursor cursor_;
};

} // namespace

SealedSegment::SealedSegment(os::Mapping mapping, Bytes file, const codec::FileIdentity& identity,
                             std::string path, const segment::Placement& placement)
    : Segment(placement), mapping_(std::move(mapping)), source_(file, identity, std::move(path)),
      contents_({source_.contents(), source_.path()}, source_.format(), Section::columns),
      records_(read_ids_and_records()), dictionary_(source_, contents_[Section::terms], docs()),
      labels_(source_, contents_[Section::labels], docs()), columns_(source_, contents_, docs()) {}

StoredRecords SealedSegment::read_ids_and_records() {
  ids_ = {source_, contents_[Section::ids]};
  return {source_, contents_[Section::records], docs()};
}

void SealedSegment::find(std::string_view text, segment::Fields fields,
                         ArenaList<codec::Postings>& out) const {
  dictionary_.for_each_equal(text, [&](const codec::TermBlock& block, uint32_t term) {
    if (segment::has_field(fields, block.field(term))) out.push_back(block.postings(term));
  });
}

bool SealedSegment::find_range(std::string_view from, std::string_view to, segment::Fields fields,
                               Doc since, PostingsVisitor visit) const {
  return dictionary_.for_each_between(from, to, since,
                                      [&](const codec::TermBlock& block, uint32_t term) {
                                        if (segment::has_field(fields, block.field(term)))
                                          visit(block.postings(term));
                                      });
}

std::unique_ptr<segment::TermCursor> SealedSegment::terms() const {
  return std::make_unique<Cursor>(dictionary_);
}

void SealedSegment::verify(Task& task) const {
  constexpr uint64_t kStep = 256 * codec::kChunkBytes;
  for (uint64_t at = 0; at < source_.size(); at += kStep) {
    task.advance(source_.read(at, std::min(kStep, source_.size() - at)).size());
  }
  Cursor cursor(dictionary_);
  Array<Doc> found;
  for (bool more = cursor.seek(""); more; more = cursor.next()) {
    found.clear();
    codec::read_postings(cursor.postings(), found);
    if (found.size() != cursor.postings().count) source_.damaged("a term has the wrong count");
    task.check();
  }
  for (const FieldColumns& field : columns_.all()) {
    const auto ignore = [](Doc /*row*/, uint64_t /*value*/) {};
    field.first.for_each(docs(), ignore);
    field.more.starts.for_each(docs(), ignore);
    task.check();
  }
  Buffer room;
  Id least = placement_.first_id;
  for (Doc doc = 0; doc < docs(); ++doc) {
    const Id id = ids_.id_of(doc);
    if (id < least || id >= placement_.end_id) source_.damaged("its ids are out of order");
    least = id + 1;
    for (ByteReader items(record(doc, room), path()); !items.done();) segment::read_item(items);
    task.check();
  }
}

} // namespace rockchuck::sealed
