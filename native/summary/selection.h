// Finds the values of some ranks without sorting.
#pragma once

#include <span>
#include <vector>

#include "base/buffer.h"

namespace rockchuck::summary {

// For each rank, from 0, the value that would stand there if `values` were sorted.
std::vector<uint64_t> select_ranks(std::span<const uint64_t> values, std::span<const size_t> ranks);

} // namespace rockchuck::summary
