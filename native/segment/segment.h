// What live and sealed segments have in common, which is all that queries and merges need.
//
// A segment holds the documents of a range of ids, and the label changes that were committed while
// it was live, which may concern any older document. Reading is safe from any number of threads.
// Text that is looked up must be followed by padding.
#pragma once

#include "base/arena.h"
#include "base/callback.h"
#include "codec/id_map.h"
#include "codec/postings.h"

namespace rockchuck::segment {

// A segment's place in history. Each live segment takes the next sequence number.
struct Placement {
  Id first_id = 0;
  Id end_id = 0;
  uint64_t sequence = 0; // of the newest live segment that went into it
  uint64_t settled = 0;  // its own labels include every change from segments up to this one
};

// Ascending fields to look in.
using Fields = std::span<const FieldId>;

// Terms in order of text and field. A call that returns false leaves the cursor unusable until the
// next seek.
class TermCursor {
public:
  virtual ~TermCursor() = default;

  // To the first term not below `text`, or to the last that is below it.
  virtual bool seek(std::string_view text) = 0;
  virtual bool seek_before(std::string_view text) = 0;
  virtual bool next() = 0;
  // Only among terms whose texts differ.
  virtual bool previous() = 0;

  // Followed by padding.
  virtual std::string_view text() const = 0;
  virtual codec::Postings postings() const = 0;
  // What a keyword column holds for this term. Never zero.
  virtual uint64_t handle() const = 0;
  // Moves to the term with this handle. Fastest in their order.
  virtual std::string_view text_at(uint64_t handle) = 0;
};

class Segment {
public:
  using PostingsVisitor = Callback<void(const codec::Postings&)>;
  using ChangeVisitor = Callback<void(Id id, bool attached)>;
  using LabelVisitor = Callback<void(std::string_view label, bool attached)>;

  virtual ~Segment() = default;

  const Placement& placement() const { return placement_; }
  const codec::IdMap& ids() const { return ids_; }
  Doc docs() const { return ids_.size(); }
  virtual const std::string& path() const = 0;

  // Neither gives empty postings.
  virtual void find(std::string_view text, Fields fields,
                    ArenaList<codec::Postings>& out) const = 0;
  // May leave out terms whose documents all come before `since`, and then returns true.
  virtual bool find_range(std::string_view from, std::string_view to, Fields fields, Doc since,
                          PostingsVisitor visit) const = 0;
  virtual std::unique_ptr<TermCursor> terms() const = 0;

  // Each document's first value: ordered bits for a number or a date, and the handle of its term
  // for a keyword or a boolean. For a text field it is the number of tokens in all its values.
  virtual codec::Column column(FieldId field) const = 0;
  // The rest of a list. A keyword stands only once for each document, and in no certain order.
  virtual codec::MoreValues more_values(FieldId field) const = 0;
  // False for a sealed segment of format 1, which has neither those nor the numbers of tokens.
  virtual bool has_all_columns() const = 0;

  // May decode into `room`. Followed by padding.
  virtual Bytes record(Doc doc, Buffer& room) const = 0;

  // Its own documents' labels as of `settled`. A live segment has none but through its changes.
  virtual codec::Postings labelled(std::string_view label) const = 0;
  virtual void labels_of(Doc doc, LabelVisitor visit) const = 0;

  // A live segment's changes are numbered from zero and only grow; a sealed one's are net effects.
  virtual uint32_t changes() const = 0;
  virtual bool is_live() const = 0;
  // Oldest first, for ids from `begin` up to `end`. A live segment begins at change `since`.
  virtual void changes_to(std::string_view label, Id begin, Id end, uint32_t since,
                          ChangeVisitor visit) const = 0;
  // Newest first.
  virtual void changes_of(Id id, LabelVisitor visit) const = 0;
  // Each label in use here that begins with `prefix`, perhaps repeatedly, and whether it stands in
  // a change.
  virtual void label_names(std::string_view prefix,
                           Callback<void(std::string_view label, bool changed)> visit) const = 0;

protected:
  explicit Segment(const Placement& placement) : placement_(placement) {}

  Placement placement_;
  codec::IdMap ids_;
};

// The field of every term that is not a token.
inline constexpr std::array<FieldId, 1> kNoField = {0};

inline bool has_field(Fields fields, FieldId field) {
  return fields.size() == 1 ? fields[0] == field : std::ranges::binary_search(fields, field);
}

} // namespace rockchuck::segment
