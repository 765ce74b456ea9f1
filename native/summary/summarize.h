// Exact summaries of a query's matches, all from one walk.
#pragma once

#include "plan/node.h"
#include "summary/aggregator.h"

namespace rockchuck::summary {

std::vector<Result> summarize(Context& context, const plan::Node& plan,
                              std::span<const Request> requests);

} // namespace rockchuck::summary
