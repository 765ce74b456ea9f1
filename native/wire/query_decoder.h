// Reads a query from a request. It checks the query's form and size, and gives it no meaning.
#pragma once

#include "plan/query.h"
#include "wire/request.h"

namespace rockchuck::wire {

// The tree and its text are made in `arena`.
const plan::Query& read_query(Request& request, Arena& arena);

plan::KeyRange read_key_range(Request& request, Arena& arena);

} // namespace rockchuck::wire
