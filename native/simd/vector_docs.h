// The vector kernels that decode and intersect lists of documents. See primitives.h.
#pragma once

#include <algorithm>
#include <array>

#include "simd/primitives.h"
#include "simd/scalar.h"

namespace rockchuck::simd::vectors {

// Values handled between two branches. The last step stays within the padding.
inline constexpr size_t kDecodeStep = 16;

// Up to this width, a value lies within four bytes wherever it starts.
inline constexpr unsigned kWidestInLane = 25;

// Eight values fill whole bytes, so all eights of one width are laid out alike. Each four of them
// are picked from the 16 bytes at which the first starts.
struct PackedLayout {
  std::array<uint32_t, 8> bytes;
  std::array<uint32_t, 8> shifts;
};

inline constexpr auto kPackedLayouts = [] {
  std::array<PackedLayout, kWidestInLane + 1> layouts{};
  for (unsigned width = 0; width <= kWidestInLane; ++width) {
    for (unsigned i = 0; i < 8; ++i) {
      const unsigned first_byte = i * width / 8 - (i < 4 ? 0 : width / 2);
      layouts[width].bytes[i] = first_byte * 0x01010101 + 0x03020100;
      layouts[width].shifts[i] = i * width % 8;
    }
  }
  return layouts;
}();

ROCKCHUCK_VECTOR void unpack(const uint8_t* packed, unsigned width, size_t count, uint32_t* out) {
  if (width > kWidestInLane) return scalar::unpack(packed, width, count, out);
  constexpr size_t kParts = 8 / kLanes<uint32_t>;
  U8 bytes[kParts];
  U32 shifts[kParts];
  ROCKCHUCK_UNROLL
  for (size_t part = 0; part < kParts; ++part) {
    bytes[part] = load_vector<U8>(&kPackedLayouts[width].bytes[4 * part]);
    shifts[part] = load_vector<U32>(&kPackedLayouts[width].shifts[4 * part]);
  }
  const uint32_t mask = (1U << width) - 1;
  for (size_t done = 0; done < count; done += kDecodeStep) {
    ROCKCHUCK_UNROLL
    for (size_t eight = 0; eight < kDecodeStep / 8; ++eight, packed += width) {
      ROCKCHUCK_UNROLL
      for (size_t part = 0; part < kParts; ++part, out += kLanes<uint32_t>) {
        const U32 picked = pick_bytes(packed + part * (width / 2), packed + width / 2, bytes[part]);
        store_vector(out, picked >> shifts[part] & mask);
      }
    }
  }
}

// Stores the values that these steps lead up from, and moves `after` down to the first of them.
ROCKCHUCK_INLINE void sum_steps(uint32_t* out, U32 steps, U32& after) {
  const U32 sums = running_sums(steps);
  after -= spread_last(sums);
  store_vector(out, after + (sums - steps));
}

ROCKCHUCK_VECTOR void sum_gaps(uint32_t* values, size_t count, uint32_t last) {
  constexpr size_t kStep = kLanes<uint32_t>;
  static constexpr std::array<uint32_t, 2 * kDecodeStep> kFirstOnes = [] {
    std::array<uint32_t, 2 * kDecodeStep> masks{};
    std::fill_n(masks.begin(), kDecodeStep, UINT32_MAX);
    return masks;
  }();
  U32 after = spread(last);
  size_t at = (count - 1) / kDecodeStep * kDecodeStep;
  const uint32_t* is_gap = &kFirstOnes[kDecodeStep - (count - 1 - at)];
  ROCKCHUCK_UNROLL
  for (size_t i = kDecodeStep; i > 0; i -= kStep) {
    uint32_t* part = values + at + i - kStep;
    sum_steps(part, (load_vector<U32>(part) + 1) & load_vector<U32>(is_gap + i - kStep), after);
  }
  for (; at > 0; at -= kDecodeStep) {
    ROCKCHUCK_UNROLL
    for (size_t i = kStep; i <= kDecodeStep; i += kStep) {
      sum_steps(values + at - i, load_vector<U32>(values + at - i) + 1, after);
    }
  }
}

// Finds documents in a block in two steps without a branch: one comparison picks a group of 16 and
// the next a place in it. No search depends on another, so the processor overlaps them.
class BlockSearch {
public:
  static constexpr size_t kGroup = 16;
  static constexpr size_t kGroups = 8;
  static constexpr size_t kMaxDocs = kGroups * kGroup;

  // `count` is 1..kMaxDocs.
  ROCKCHUCK_INLINE BlockSearch(const uint32_t* docs, size_t count)
      : docs_(docs), last_group_(std::max(count, kGroup) - kGroup),
        inside_(static_cast<uint32_t>(low_bits(std::min(count, kGroup)))) {
    ROCKCHUCK_UNROLL
    for (size_t i = 0; i < kGroups; ++i) lasts_[i] = docs[std::min((i + 1) * kGroup, count) - 1];
  }

  ROCKCHUCK_INLINE bool contains(uint32_t doc) const {
    return (equal_bits(docs_ + group_of(doc), doc) & inside_) != 0;
  }

  // At most kMaxDocs if `doc` is absent.
  ROCKCHUCK_INLINE size_t index_of(uint32_t doc) const {
    const size_t group = group_of(doc);
    return group + std::countr_zero(equal_bits(docs_ + group, doc) | 1U << kGroup);
  }

private:
  // The last group steps back so that it ends with the block.
  ROCKCHUCK_INLINE size_t group_of(uint32_t doc) const {
    return std::min((kGroups - count_at_least(lasts_, doc)) * kGroup, last_group_);
  }

  const uint32_t* docs_;
  size_t last_group_;
  uint32_t inside_;
  uint32_t lasts_[kGroups];
};

ROCKCHUCK_INLINE size_t intersect_by_search(const uint32_t* docs, size_t count,
                                            const uint32_t* other, size_t other_count,
                                            uint32_t* out) {
  size_t kept = 0;
  for (size_t i = 0, first = 0; i < count && first < other_count; first += BlockSearch::kMaxDocs) {
    const size_t size = std::min(other_count - first, BlockSearch::kMaxDocs);
    const uint32_t last = other[first + size - 1];
    const BlockSearch block(other + first, size);
    for (; i < count && docs[i] <= last; ++i) {
      const uint32_t doc = docs[i];
      const bool found = block.contains(doc);
      out[kept] = doc;
      kept += found ? 1 : 0;
    }
  }
  return kept;
}

// Copies docs[i] for each set bit i. `out` may be `docs` or an earlier place. Returns how many.
ROCKCHUCK_INLINE size_t copy_chosen(const uint32_t* docs, uint64_t chosen, uint32_t* out) {
  size_t count = 0;
  for (; chosen != 0; chosen &= chosen - 1) out[count++] = docs[std::countr_zero(chosen)];
  return count;
}

// Lists of like size are merged: a vector of `docs` is compared with each of 16 others, and the
// side that ends lower moves on. What is left, or much the shorter, is searched for.
ROCKCHUCK_VECTOR size_t intersect(const uint32_t* docs, size_t count, const uint32_t* other,
                                  size_t other_count, uint32_t* out) {
  constexpr size_t kStep = kLanes<uint32_t>;
  constexpr size_t kOtherStep = 16;
  constexpr size_t kLikeSize = 4;
  size_t kept = 0;
  size_t at = 0;
  const bool merging = count * kLikeSize >= other_count;
  while (merging && count >= kStep && at + kOtherStep <= other_count) {
    const size_t size = std::min<size_t>(count, 64);
    uint64_t found = 0;
    size_t i = 0;
    while (i + kStep <= size && at + kOtherStep <= other_count) {
      const U32 wanted = load_vector<U32>(docs + i);
      U32 equal{};
      ROCKCHUCK_UNROLL
      for (size_t j = 0; j < kOtherStep; ++j) equal |= U32(wanted == other[at + j]);
      found |= uint64_t{lane_bits(equal)} << i;
      // Signs, not comparisons, which compilers would turn into an unpredictable branch.
      const int64_t lead = int64_t{docs[i + kStep - 1]} - other[at + kOtherStep - 1];
      i += (lead - 1) >> 63 & kStep;
      at += ~lead >> 63 & kOtherStep;
    }
    kept += copy_chosen(docs, found, out + kept);
    const size_t settled = std::max<size_t>(i, std::bit_width(found));
    docs += settled;
    count -= settled;
  }
  return kept + intersect_by_search(docs, count, other + at, other_count - at, out + kept);
}

} // namespace rockchuck::simd::vectors
