// The live segment in memory: one writer appends while readers in any process look on.
//
// Everything is allocated from one arena, by offset, and nothing is ever freed or moved: an array
// that outgrows its place is copied, and the old copy stays right for whoever is reading it. The
// writer fills a thing in before it publishes its offset or size with a release store. Readers
// ignore documents and changes past their commit, so a writer that dies leaves only bytes that
// nobody uses.
//
// This is shared memory that happens to be a file. The log is the truth, and the first process to
// open the index builds it afresh, so it has no checksums and may change with any release.
#pragma once

#include "base/hash.h"
#include "codec/column.h"
#include "codec/file_header.h"
#include "simd/kernels.h"

namespace rockchuck::live {

inline constexpr Doc kMaxDocs = 32768;
inline constexpr uint32_t kMaxCommits = 65536;
// A term's array of documents becomes a bitmap at this size.
inline constexpr uint32_t kMaxArrayDocs = 512;
// The first table of terms is small, so that a small index is.
inline constexpr uint32_t kFirstSlots = 1024;
inline constexpr size_t kLevels = 12;
inline constexpr size_t kChangeBuckets = 16384;

using Offset = uint32_t; // a multiple of 4; 0 is none
// Set in an offset's low bits, where one field has two meanings.
inline constexpr Offset kFlag = 1;

template <class T> T acquire(const T& shared) {
  return __atomic_load_n(&shared, __ATOMIC_ACQUIRE);
}

template <class T> void release(T& shared, std::type_identity_t<T> value) {
  __atomic_store_n(&shared, value, __ATOMIC_RELEASE);
}

// A growing array. Sizes are in bytes. Read `size` before `offset`.
struct GrowingArray {
  Offset offset;
  uint32_t size;
  uint32_t capacity;
};

// How much the segment holds after some commit.
struct Extent {
  Doc docs;
  uint32_t changes;
  uint32_t deletions;
  uint32_t catalog_bytes;
};

struct RecordPlace {
  Offset offset;
  uint32_t size;
};

struct Change {
  Id id;
  Offset label;      // its term; kFlag if attached
  uint32_t previous; // one more than the last change in the same bucket of ids
};

// A column is a list of entries until it has this many, and then a table with a place for every
// document. So even thousands of fields with a value here and there take little room.
inline constexpr uint32_t kMaxSparseValues = 1024;

struct LiveColumn {
  GrowingArray entries; // of SparseEntry, in order of row
  Offset headers;       // the table's ColumnHeaders, which take over from the entries
};

// As in codec::MoreValues.
struct LiveField {
  LiveColumn first;
  LiveColumn starts;
  GrowingArray more; // of SparseEntry; a row that is left out is a zero
};

struct Bitmap {
  std::array<uint64_t, kMaxDocs / 64> bits;
  std::array<uint32_t, kMaxDocs / simd::kStripeDocs> stripes;
};

// A term's count of documents and the last of them share one word, so that a reader sees both from
// the same moment.
inline uint32_t tally_of(uint32_t count, Doc last) {
  return count << 16 | last;
}
inline uint32_t count_of(uint32_t tally) {
  return tally >> 16;
}
inline Doc last_doc_of(uint32_t tally) {
  return tally & 0xffff;
}

// Followed by its text, which zeros fill up to 8 bytes, and at a multiple of 8 by its skip-list
// links.
struct Term {
  static constexpr uint32_t kNoDocs = 0xffff;

  uint32_t tally;     // see tally_of, or kNoDocs. Read this first.
  Offset docs;        // an array, or with kFlag a Bitmap
  GrowingArray lists; // position lists; for a label, the numbers of its changes
  uint32_t last_position;
  uint32_t size;
  FieldId field;
  uint8_t levels;
  uint8_t docs_room; // `docs` has room for two to this power

  std::string_view text() const { return {reinterpret_cast<const char*>(this + 1), size}; }
  // The first eight bytes, as a number that sorts as they do.
  uint64_t sort_prefix() const { return __builtin_bswap64(load<uint64_t>(text().data())); }
  const Offset* links() const {
    return reinterpret_cast<const Offset*>(text().data() + round_up(size, 8));
  }
  Offset* links() { return const_cast<Offset*>(std::as_const(*this).links()); }
};

// In the open-addressed table of terms. Read and written as one word.
struct Slot {
  uint32_t hash;
  Offset term;
};

struct Header {
  codec::FileHeader file;
  uint64_t table; // its offset << 32 | its slots, a power of two
  std::array<Offset, kLevels> first_terms;
  GrowingArray commits; // an Extent for each
  GrowingArray records; // a RecordPlace for each document
  GrowingArray changes;
  GrowingArray catalog_ops;
  GrowingArray columns; // by field, the offset of its LiveField
  Offset change_buckets;

  // The rest is the writer's own.
  alignas(64) Extent extent;
  uint32_t terms;
  uint8_t spare; // takes the stores that a branch-free update does not need
  uint64_t used;
  uint64_t reserved;
  uint64_t weight;
  uint64_t log_reserved;
  uint64_t log_zeroed;
};

// A term as it is looked up. Padding follows its text.
struct Probe {
  Probe() = default;
  // Up to 16 bytes take no branch: they are covered by the first eight and the last eight.
  Probe(uint64_t seed, std::string_view term_text, FieldId term_field)
      : text(term_text), field(term_field) {
    const uint64_t mask = ~uint64_t{0} >> (64 - 8 * std::min<size_t>(text.size(), 8));
    head = load<uint64_t>(text.data()) & mask;
    tail = load<uint64_t>(text.data() + tail_offset()) & mask;
    uint64_t mixed = mix(seed + field, head);
    for (size_t at = 8; at + 8 < text.size(); at += 8) {
      mixed = mix(mixed, load<uint64_t>(text.data() + at));
    }
    hash = static_cast<uint32_t>(mix(mixed + text.size(), tail));
  }

  size_t tail_offset() const { return std::max<size_t>(text.size(), 8) - 8; }
  bool is(const Term& term) const {
    const char* own = term.text().data();
    return term.size == text.size() && term.field == field && load<uint64_t>(own) == head &&
           load<uint64_t>(own + tail_offset()) == tail &&
           (text.size() <= 16 || term.text() == text);
  }

  std::string_view text; // not empty
  uint64_t head;
  uint64_t tail;
  uint32_t hash;
  FieldId field;
};

// Typed access to the arena, for readers and the writer alike.
class Memory {
public:
  explicit Memory(uint8_t* base) : base_(base) {}

  Header& header() const { return at<Header>(0); }
  uint64_t seed() const { return header().file.index; }
  template <class T> T& at(Offset offset) const { return *reinterpret_cast<T*>(base_ + offset); }
  Offset offset_of(const Term& term) const {
    return static_cast<Offset>(reinterpret_cast<const uint8_t*>(&term) - base_);
  }
  uint64_t handle_of(const Term& term) const { return offset_of(term) / 8; }
  template <class T> std::span<T> items(const GrowingArray& array) const {
    const uint32_t size = acquire(array.size);
    return {&at<T>(acquire(array.offset)), size / sizeof(T)};
  }

  Bytes record(Doc doc) const {
    const RecordPlace place = items<RecordPlace>(header().records)[doc];
    return {&at<uint8_t>(place.offset), place.size};
  }

  // The slot that holds the term, or the empty one at which the search ended.
  uint64_t& slot_of(const Probe& probe, Offset& term) const {
    const uint64_t table = acquire(header().table);
    uint64_t* slots = &at<uint64_t>(static_cast<Offset>(table >> 32));
    const uint32_t mask = static_cast<uint32_t>(table) - 1;
    for (uint32_t i = probe.hash;; ++i) {
      const auto slot = std::bit_cast<Slot>(acquire(slots[i & mask]));
      term = slot.term;
      if (term == 0 || (slot.hash == probe.hash && probe.is(at<Term>(term)))) {
        return slots[i & mask];
      }
    }
  }

private:
  uint8_t* base_;
};

} // namespace rockchuck::live
