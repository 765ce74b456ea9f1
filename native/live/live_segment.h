// A live segment as it stood after some commit. Each reader has its own, and moves it forward.
#pragma once

#include "live/layout.h"
#include "os/mapping.h"
#include "segment/segment.h"

namespace rockchuck::live {

// Maps an existing live segment, and refuses a file that is not the one expected or is cut short.
os::Mapping map_segment(const os::File& file, size_t capacity, os::Access access,
                        const codec::FileIdentity& identity);

class LiveSegment final : public segment::Segment {
public:
  LiveSegment(std::shared_ptr<const os::Mapping> mapping, std::string path, Id first_id,
              uint64_t sequence);

  // Shows this many commits.
  void advance(uint32_t commits);
  const Extent& extent() const { return extent_; }
  Bytes catalog_ops() const {
    return memory_.items<uint8_t>(header().catalog_ops).first(extent_.catalog_bytes);
  }

  const std::string& path() const override { return source_.path(); }
  void find(std::string_view text, segment::Fields fields,
            ArenaList<codec::Postings>& out) const override;
  bool find_range(std::string_view from, std::string_view to, segment::Fields fields, Doc since,
                  PostingsVisitor visit) const override;
  std::unique_ptr<segment::TermCursor> terms() const override;
  codec::Column column(FieldId field) const override;
  codec::MoreValues more_values(FieldId field) const override;
  bool has_all_columns() const override { return true; }

  Bytes record(Doc doc, Buffer& room) const override;

  codec::Postings labelled(std::string_view /*label*/) const override { return {}; }
  void labels_of(Doc /*doc*/, LabelVisitor /*visit*/) const override {}
  uint32_t changes() const override { return extent_.changes; }
  bool is_live() const override { return true; }
  void changes_to(std::string_view label, Id begin, Id end, uint32_t since,
                  ChangeVisitor visit) const override;
  void changes_of(Id id, LabelVisitor visit) const override;
  void label_names(std::string_view prefix,
                   Callback<void(std::string_view, bool)> visit) const override;

private:
  class Cursor;

  const Header& header() const { return memory_.header(); }
  const Term* term_at(Offset offset) const {
    return offset == 0 ? nullptr : &memory_.at<Term>(offset);
  }
  const LiveField* field_of(FieldId field) const;
  codec::Column column_of(const LiveColumn& column) const;
  codec::Column sparse_column(std::span<const codec::SparseEntry> entries) const;
  const Term* look_up(std::string_view text, FieldId field) const;
  // The last term below `text` and the first that is not, either of which may be null.
  std::pair<const Term*, const Term*> around(std::string_view text) const;
  const Term* after(const Term& term) const { return term_at(acquire(term.links()[0])); }
  // Empty for a term that only later commits have.
  codec::Postings postings_of(const Term& term) const;

  std::shared_ptr<const os::Mapping> mapping_;
  Memory memory_;
  codec::Source source_;
  Extent extent_{};
};

} // namespace rockchuck::live
