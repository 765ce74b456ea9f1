// The order of a page's hits: by the values of some fields, and then by id.
#pragma once

#include "search/snapshot.h"
#include "segment/catalog.h"

namespace rockchuck::search {

// A string sorts by this much of its beginning, which a cursor has to hold.
inline constexpr size_t kSortedTextBytes = 1024;

struct SortField {
  std::optional<FieldId> id; // empty if the index has no such field yet
  segment::FieldKind kind;
  bool is_descending;

  bool is_numeric() const { return segment::is_numeric(kind); }
  // Turns a number that rises with the value into a head.
  uint64_t head_of(uint64_t rising) const { return is_descending ? ~rising : rising; }
};

struct SortValue {
  static constexpr uint64_t kLast = UINT64_MAX;

  // A lower head comes first. It is all of a number, and the first eight bytes of a string.
  uint64_t head = kLast;
  bool is_missing = true;
  std::string_view text{}; // folded
};

// Where a hit stands in the order. It means the same after any merge, and on any replica.
struct Rank {
  std::span<const SortValue> values;
  Id id;

  Rank copy_to(Arena& arena) const;
};

struct Ordering {
  std::vector<SortField> fields;
  Order ties = Order::newest;

  bool precedes(const Rank& a, const Rank& b) const;
};

// Reads one field's sort values in one segment. A list sorts by its first value.
class SortValueReader {
public:
  SortValueReader(Snapshot& snapshot, size_t segment, const SortField& field);

  // The text lasts at least as long as the scratch arena's present scope.
  SortValue at(Doc doc) {
    if (!field_.is_numeric())
      return field_.kind == segment::FieldKind::text ? text_at(doc) : keyword_at(doc);
    const uint64_t bits = column_.at(doc);
    return bits == 0 ? SortValue() : SortValue{field_.head_of(bits), false};
  }

private:
  SortValue text_at(Doc doc);
  SortValue keyword_at(Doc doc);
  std::string_view fold(std::string_view text);
  SortValue value_of(std::string_view folded) const;

  Snapshot* snapshot_;
  size_t segment_;
  SortField field_;
  codec::ColumnCursor column_;
  std::unique_ptr<segment::TermCursor> terms_;
  std::string folded_;
};

// Reads all of an ordering's values in one segment.
class RankReader {
public:
  RankReader(Snapshot& snapshot, size_t segment, const Ordering& ordering);

  SortValue first_at(Doc doc) { return readers_[0].at(doc); }
  // The rank lasts as long as the scratch arena's present scope.
  Rank at(Doc doc);

private:
  Arena* scratch_;
  const codec::IdMap* ids_;
  std::vector<SortValueReader> readers_;
};

} // namespace rockchuck::search
