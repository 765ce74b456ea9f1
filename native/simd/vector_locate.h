// The vector kernels that find position lists. A document's rank among its term's documents says
// how many end marks precede its list. For a few documents the marks are counted; for many, they
// are listed once and looked up. See primitives.h.
#pragma once

#include <utility>

#include "simd/vector_bits.h"
#include "simd/vector_docs.h"

namespace rockchuck::simd::vectors {

// Up to this many documents in a block or stripe, counting is faster than listing.
inline constexpr size_t kFewDocs = 3;

ROCKCHUCK_INLINE uint64_t end_marks(const uint8_t* bytes) {
  Line line;
  ROCKCHUCK_UNROLL
  for (size_t i = 0; i < kLineVectors; ++i) line[i] = load_vector<U8>(bytes + i * kVectorBytes);
  return high_bits(line);
}

ROCKCHUCK_INLINE const uint8_t* skip_lists(const uint8_t* lists, const uint8_t* limit,
                                           size_t count) {
  if (count == 0) return std::min(lists, limit);
  for (; lists < limit; lists += kLineBytes) {
    const uint64_t marks = end_marks(lists);
    const size_t found = std::popcount(marks);
    if (count <= found) return std::min(lists + select_bit(marks, count - 1) + 1, limit);
    count -= found;
  }
  return limit;
}

// Where the lists of rank 0..last_rank begin. `last_rank` is at most kStripeDocs.
class ListStarts {
public:
  ROCKCHUCK_INLINE ListStarts(const uint8_t* lists, const uint8_t* limit, size_t last_rank)
      : lists_(lists), last_rank_(last_rank) {
    const size_t size = std::min<size_t>(limit - lists, UINT32_MAX);
    offsets_[0] = 0;
    size_t known = 1;
    for (size_t at = 0; known <= last_rank; at += kLineBytes) {
      if (size - at >= kLineBytes) [[likely]] {
        known += list_word(end_marks(lists + at), static_cast<uint32_t>(at + 1), offsets_ + known);
        continue;
      }
      const uint64_t marks = end_marks(lists + at) & low_bits(size - at);
      known += list_word(marks, static_cast<uint32_t>(at + 1), offsets_ + known);
      for (; known <= last_rank; ++known) offsets_[known] = static_cast<uint32_t>(size);
    }
  }

  // Only damaged input asks for a rank past the last.
  ROCKCHUCK_INLINE const uint8_t* at(size_t rank) const {
    return lists_ + offsets_[std::min(rank, last_rank_)];
  }

private:
  const uint8_t* lists_;
  size_t last_rank_;
  uint32_t offsets_[kStripeDocs + kLineBytes + 8];
};

ROCKCHUCK_VECTOR void locate_in_block(const uint32_t* block, size_t block_count,
                                      const uint8_t* lists, const uint8_t* limit,
                                      const uint32_t* docs, size_t count, const uint8_t** out) {
  if (block_count == 0 || block_count > BlockSearch::kMaxDocs || lists > limit) [[unlikely]] {
    return scalar::locate_in_block(block, block_count, lists, limit, docs, count, out);
  }
  const BlockSearch search(block, block_count);
  if (count <= kFewDocs) {
    for (size_t i = 0; i < count; ++i) out[i] = skip_lists(lists, limit, search.index_of(docs[i]));
    return;
  }
  const ListStarts starts(lists, limit, search.index_of(docs[count - 1]));
  for (size_t i = 0; i < count; ++i) out[i] = starts.at(search.index_of(docs[i]));
}

// Counts the documents that precede one in its stripe.
class StripeRanks {
public:
  static constexpr size_t kWords = kStripeDocs / 64;

  ROCKCHUCK_INLINE StripeRanks(const uint64_t* bits, size_t stripe)
      : words_(bits + stripe * kWords) {
    uint32_t total = 0;
    ROCKCHUCK_UNROLL
    for (size_t i = 0; i < kWords; ++i) {
      before_[i] = total;
      total += std::popcount(words_[i]);
    }
  }

  // `place` is below kStripeDocs.
  ROCKCHUCK_INLINE size_t at(size_t place) const {
    return before_[place / 64] + std::popcount(words_[place / 64] & low_bits(place % 64));
  }

private:
  const uint64_t* words_;
  uint32_t before_[kWords];
};

// Skips lists for many scattered documents at once. Skipping for one ends in a mispredicted branch
// and waits for memory; here each round moves every skip that needs it one line on, without a
// branch, so their loads overlap and most are then found in the first line tried.
class Skips {
public:
  explicit Skips(const uint8_t* limit) : limit_(limit) {}

  // Has `*out` set to the address after `count` lists, by `finish` at the latest.
  ROCKCHUCK_INLINE void add(const uint8_t* lists, size_t count, const uint8_t** out) {
    constexpr size_t kLikelyLines = 6; // a stripe of short lists
    ROCKCHUCK_UNROLL
    for (size_t i = 0; i < kLikelyLines; ++i) __builtin_prefetch(lists + i * kLineBytes);
    skips_[size_] = {lists, count, out};
    if (++size_ == kCapacity) finish();
  }

  ROCKCHUCK_VECTOR void finish() {
    constexpr size_t kRounds = 12;     // long lists are passed faster by the plain loop
    constexpr size_t kWorthRounds = 8; // fewer skips save less than the rounds cost
    uint64_t moving = size_ < kWorthRounds ? 0 : UINT64_MAX >> (kCapacity - size_);
    for (size_t round = 0; round < kRounds && moving != 0; ++round) {
      for (uint64_t rest = std::exchange(moving, 0); rest != 0; rest &= rest - 1) {
        const size_t index = std::countr_zero(rest);
        Skip& skip = skips_[index];
        const size_t found = std::popcount(end_marks(skip.at));
        const size_t moves = size_t{found < skip.count} & size_t{skip.at + kLineBytes <= limit_};
        skip.at += moves * kLineBytes;
        skip.count -= moves * found;
        moving |= moves << index;
        __builtin_prefetch(skip.at + kLineBytes);
      }
    }
    for (const Skip& skip : std::span(skips_, std::exchange(size_, 0))) {
      *skip.out = skip_lists(skip.at, limit_, skip.count);
    }
  }

private:
  static constexpr size_t kCapacity = 64;
  struct Skip {
    const uint8_t* at;
    size_t count;
    const uint8_t** out;
  };

  const uint8_t* limit_;
  size_t size_ = 0;
  Skip skips_[kCapacity];
};

ROCKCHUCK_VECTOR void locate_in_bitmap(const uint64_t* bits, const uint32_t* stripes,
                                       const uint8_t* lists, const uint8_t* limit,
                                       const uint32_t* docs, size_t count, const uint8_t** out) {
  Skips skips(limit);
  const size_t size = limit - lists;
  for (size_t i = 0; i < count;) {
    const uint32_t stripe = docs[i] / kStripeDocs;
    const uint32_t first = stripe * kStripeDocs;
    const uint8_t* start = lists + std::min<size_t>(stripes[stripe], size);
    const StripeRanks ranks(bits, stripe);
    if (i + kFewDocs < count && docs[i + kFewDocs] - first < kStripeDocs) {
      const size_t last_rank = ranks.at(std::min(docs[count - 1] - first, kStripeDocs - 1));
      const ListStarts starts(start, limit, last_rank);
      for (; i < count && docs[i] - first < kStripeDocs; ++i) {
        out[i] = starts.at(ranks.at(docs[i] - first));
      }
    } else {
      skips.add(start, ranks.at(docs[i] - first), out + i);
      ++i;
    }
  }
  skips.finish();
}

} // namespace rockchuck::simd::vectors
