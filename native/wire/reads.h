// The requests that read one state of the index.
#pragma once

#include "storage/view.h"
#include "wire/lookups.h"
#include "wire/query_decoder.h"

namespace rockchuck::wire {

// For a read or a lookup. The view must be pinned, or the writer's.
void run_read(Op op, storage::View& view, Request& request, Reply& reply);

// The parts of `run_read`. They leave what they allocate in the view's `nodes`.
void read_page(storage::View& view, Request& request, Reply& reply);
void read_summaries(storage::View& view, Request& request, Reply& reply);
void read_highlights(storage::View& view, Request& request, Reply& reply);

} // namespace rockchuck::wire
