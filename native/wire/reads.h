// The requests that read one state of the index.
#pragma once

#include "index/view.h"
#include "wire/lookups.h"
#include "wire/query_decoder.h"
#include "wire/reply.h"

namespace rockchuck::wire {

// The view must be pinned, or the writer's.
void run_read(Op op, index::View& view, Request& request, Reply& reply);

// The parts of `run_read`. They leave what they allocate in the view's `nodes`.
void read_page(index::View& view, Request& request, Reply& reply);
void read_highlights(index::View& view, Request& request, Reply& reply);

// MISMATCH unless it is one of `keywords`. `option` is what named it.
FieldId keyword_field(const index::View& view, std::string_view option, std::string_view name);

} // namespace rockchuck::wire
