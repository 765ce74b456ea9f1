// What the reader and the writer of sealed postings agree on.
#pragma once

#include "codec/postings.h"
#include "simd/kernels.h"

namespace rockchuck::codec {

// The first byte of postings of more than one block.
enum class LongShape : uint8_t { blocks = 0, dense = 1, dense_without_positions = 2 };
// Added to that byte if a score bound for each block or stripe follows the tables.
inline constexpr uint8_t kHasBounds = 4;

// A list of blocks has three tables, each with an entry for every block.
inline constexpr uint32_t kLastDocs = 0;
inline constexpr uint32_t kBlockOffsets = 1;
inline constexpr uint32_t kListOffsets = 2;
inline constexpr uint32_t kTables = 3;

// In a block's first byte, beside the width of its gaps.
inline constexpr uint8_t kHasExceptions = 0x80;
// No sum of a block's gaps overflows at this width.
inline constexpr unsigned kMaxGapWidth = 24;

// The shape byte and the first stripe's number; the bits follow at the next multiple of 8.
inline constexpr size_t kDenseHeaderBytes = 5;

} // namespace rockchuck::codec
