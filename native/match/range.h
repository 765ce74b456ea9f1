// The documents that have a value of a field within bounds.
#pragma once

#include "codec/column.h"
#include "match/matcher.h"

namespace rockchuck::match {

// `least` <= value <= `greatest`, and `least` is not zero.
Matcher* in_range(const Context& context, const codec::Column& first, const codec::MoreValues& more,
                  uint64_t least, uint64_t greatest);

} // namespace rockchuck::match
