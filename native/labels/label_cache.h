// The members of each label in each segment, as they stand in one state of the index. A deletion is
// a label too.
//
// A change to a document is stored in whichever segment was live when it was made, so committing
// and sealing never rewrite an older segment, and a merge has nothing to carry over. The price is
// paid here: a label's members in a segment are its stored ones plus the changes in newer segments.
// They are worked out when first needed and then kept up to date. Replaying changes that a set
// already includes is harmless, which is what lets sets outlive seals and merges.
//
// A cache belongs to one thread at a time, and only ever moves forward in history.
#pragma once

#include "base/hash.h"
#include "labels/doc_set.h"
#include "segment/segment_list.h"

namespace rockchuck::labels {

class LabelCache {
public:
  LabelCache() = default;
  explicit LabelCache(segment::SegmentList segments) { assign(std::move(segments)); }

  // Keeps what is known about the segments that stay.
  void assign(segment::SegmentList segments);
  const segment::SegmentList& segments() const { return segments_; }

  // These stay valid until the cache moves on or is trimmed. Members may be deleted documents.
  const DocSet& deleted(size_t segment);
  codec::Postings members(size_t segment, std::string_view label);
  // The same, but it keeps an entry only if the label has changed. For a walk over very many
  // labels.
  codec::Postings members_once(size_t segment, std::string_view label);
  // The same, decoded and kept.
  const DocSet& decoded_members(size_t segment, std::string_view label);

  // Forgets the labels' members if they take more memory than this.
  void trim(size_t budget) {
    if (bytes_ > budget) forget_labels();
  }

private:
  // A point in the history of changes: all before this one in the segment of this sequence.
  struct Progress {
    uint64_t sequence = 0;
    uint32_t change = 0;

    bool operator==(const Progress&) const = default;
  };
  struct Members {
    Progress progress;
    codec::Postings stored;
    std::optional<DocSet> changed; // takes over from `stored` at the first change
  };
  struct Entry {
    Members deleted;
    TextMap<Members> labels;
  };

  Progress present() const;
  Members work_out(size_t segment, std::string_view label);
  Members& keep(size_t segment, std::string_view label, Members members);
  Members& current(size_t segment, std::string_view label);
  void catch_up(size_t segment, std::string_view label, Members& members);
  DocSet& editable(Members& members);
  void forget_labels();

  segment::SegmentList segments_;
  std::vector<Entry> entries_;
  Buffer padded_;
  size_t bytes_ = 0;
};

} // namespace rockchuck::labels
