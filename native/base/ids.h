// How documents and fields are numbered.
#pragma once

#include <cstdint>

namespace rockchuck {

// A document's number for life, as users see it. Below 2^53.
using Id = uint64_t;
inline constexpr Id kEndOfIds = Id{1} << 53;

// A document's place in one segment: dense, and rising with its id.
using Doc = uint32_t;
inline constexpr Doc kMaxSegmentDocs = Doc{1} << 23;

using FieldId = uint16_t;

enum class Order : uint8_t { newest, oldest };

} // namespace rockchuck
