// A sealed segment's labels: those of its own documents, and its changes to older ones.
//
// Each label has postings, for queries. Each row also has the number of its set of labels, for
// reading a document; a set is another set and one more label, so equal sets are stored once.
// The older documents that it changes are its patches, and have rows and ids of their own.
#pragma once

#include "codec/dictionary.h"
#include "segment/segment.h"

namespace rockchuck::sealed {

// The field of a label's term.
enum class LabelRole : uint8_t { own = 0, attached = 1, detached = 2 };

class StoredLabels {
public:
  // Reads what write_labels put into a table of contents.
  StoredLabels(const codec::Source& source, ByteReader& contents, Doc docs);

  Doc patches() const { return patches_.size(); }
  codec::Postings labelled(std::string_view label) const;
  void labels_of(Doc doc, segment::Segment::LabelVisitor visit) const;
  void changes_to(std::string_view label, Id begin, Id end,
                  segment::Segment::ChangeVisitor visit) const;
  void changes_of(Id id, segment::Segment::LabelVisitor visit) const;
  void names(std::string_view prefix, Callback<void(std::string_view, bool)> visit) const;

private:
  codec::Postings postings_of(const codec::TermBlock& block, uint32_t term) const;
  void visit_set(uint64_t set, segment::Segment::LabelVisitor visit) const;

  Doc docs_;
  codec::IdMap patches_;
  codec::Dictionary dictionary_;
  codec::Column doc_sets_;
  codec::Column patch_sets_;
  uint64_t sets_; // set 0 is empty
  codec::Column set_parents_;
  codec::Column set_labels_;
};

} // namespace rockchuck::sealed
