// The segments of one state of the index, oldest first, with their labels and deletions as they
// stand in that state.
//
// A change to a document is stored in whichever segment was live when it was made, so committing
// and sealing never rewrite an older segment, and a merge has nothing to carry over. The price is
// paid here: a label's members in a segment are its stored ones plus the changes in newer segments.
// They are worked out when first needed and then kept up to date. Replaying changes that a set
// already includes is harmless, which is what lets sets outlive seals and merges.
//
// A list belongs to one thread at a time, and only ever moves forward in history.
#pragma once

#include "base/hash.h"
#include "labels/dead_runs.h"
#include "labels/doc_set.h"
#include "segment/segment.h"

namespace rockchuck::labels {

class SegmentList {
public:
  using Segments = std::vector<std::shared_ptr<const segment::Segment>>;

  struct Place {
    size_t segment;
    Doc doc;
  };

  // A partial list lacks the older segments, so an id that it does not have may still be in use.
  enum class Coverage : uint8_t { from_start, partial };

  explicit SegmentList(Coverage coverage = Coverage::from_start) : coverage_(coverage) {}

  // Keeps what is known about the segments that stay.
  void assign(Segments segments);
  bool is_from_start() const { return coverage_ == Coverage::from_start; }

  size_t size() const { return segments_.size(); }
  const segment::Segment& operator[](size_t i) const { return *segments_[i]; }
  const Segments& segments() const { return segments_; }
  // Deleted ones included.
  size_t docs() const;

  // The segment whose range of ids has this one, or else the next after it, or else `size()`.
  size_t segment_at(Id id) const;
  // Empty if there is no such document, or it is deleted.
  std::optional<Place> locate(Id id);

  // These stay valid until the list moves on or is trimmed. Members may be deleted documents.
  const DocSet& deleted(size_t segment);
  codec::Postings members(size_t segment, std::string_view label);
  // The same, for one of more labels than can be kept.
  codec::Postings members_once(size_t segment, std::string_view label);
  // The same, decoded and kept.
  const DocSet& current_members(size_t segment, std::string_view label);

  // Both are sorted.
  std::vector<std::string> labels_of(Place place) const;
  std::vector<std::string> label_names(size_t segment) const;

  DeadRuns& dead_runs(size_t segment) { return states_[segment].dead_runs; }
  // Forgets the labels' members if they take more memory than this.
  void trim(size_t budget) {
    if (bytes_ > budget) forget_labels();
  }

private:
  // Every change before this point in history.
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
  struct State {
    Members deleted;
    TextMap<Members> labels;
    DeadRuns dead_runs;
  };

  Progress present() const;
  Members work_out(size_t segment, std::string_view label);
  Members& keep(size_t segment, std::string_view label, Members members);
  Members& current(size_t segment, std::string_view label);
  void catch_up(size_t segment, std::string_view label, Members& members);
  DocSet& editable(Members& members);
  void forget_labels();

  Coverage coverage_;
  Segments segments_;
  std::vector<State> states_;
  Buffer padded_;
  size_t bytes_ = 0;
};

} // namespace rockchuck::labels
