// The ids of the matches.
#pragma once

#include "search/walk.h"

namespace rockchuck::search {

// Appends at most `limit` ids, as doubles since that is how they leave the core.
void find_ids(Snapshot& snapshot, const plan::Node& plan, Order order, IdRange range, size_t limit,
              Array<double>& ids);

} // namespace rockchuck::search
