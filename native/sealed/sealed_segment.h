// An immutable, compressed segment in one mapped file. Opening reads its table of contents alone.
#pragma once

#include "os/mapping.h"
#include "sealed/stored_columns.h"
#include "sealed/stored_labels.h"
#include "sealed/stored_records.h"

namespace rockchuck::sealed {

class SealedSegment final : public segment::Segment {
public:
  // `file` is within `mapping`, or else outlives the segment.
  SealedSegment(os::Mapping mapping, Bytes file, const codec::FileIdentity& identity,
                std::string path, const segment::Placement& placement);

  Bytes file() const { return mapping_.bytes(); }
  const codec::Source& source() const { return source_; }
  const StoredRecords& records() const { return records_; }
  const StoredColumns& columns() const { return columns_; }
  // Checks every byte against its checksum, and that all of it decodes. `task` advances by bytes.
  void verify(Task& task) const;

  const std::string& path() const override { return source_.path(); }
  void find(std::string_view text, segment::Fields fields,
            ArenaList<codec::Postings>& out) const override;
  bool find_range(std::string_view from, std::string_view to, segment::Fields fields, Doc since,
                  PostingsVisitor visit) const override;
  std::unique_ptr<segment::TermCursor> terms() const override;
  codec::Column column(FieldId field) const override { return columns_.of(field).first; }
  codec::MoreValues more_values(FieldId field) const override { return columns_.of(field).more; }
  bool has_all_columns() const override { return contents_.has_tags(); }

  Bytes record(Doc doc, Buffer& room) const override { return records_.read(doc, room); }

  codec::Postings labelled(std::string_view label) const override {
    return labels_.labelled(label);
  }
  void labels_of(Doc doc, LabelVisitor visit) const override { labels_.labels_of(doc, visit); }
  uint32_t changes() const override { return labels_.patches(); }
  bool is_live() const override { return false; }
  void changes_to(std::string_view label, Id begin, Id end, uint32_t /*since*/,
                  ChangeVisitor visit) const override {
    labels_.changes_to(label, begin, end, visit);
  }
  void changes_of(Id id, LabelVisitor visit) const override { labels_.changes_of(id, visit); }
  void label_names(std::string_view prefix,
                   Callback<void(std::string_view, bool)> visit) const override {
    labels_.names(prefix, visit);
  }

private:
  StoredRecords read_ids_and_records();

  os::Mapping mapping_;
  codec::Source source_;
  // Each member below reads its part of the table of contents in turn.
  codec::Sections contents_;
  StoredRecords records_;
  codec::Dictionary dictionary_;
  StoredLabels labels_;
  StoredColumns columns_;
};

} // namespace rockchuck::sealed
