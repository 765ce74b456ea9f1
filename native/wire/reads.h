// The requests that read one state of the index.
#pragma once

#include "index/view.h"
#include "wire/query_decoder.h"
#include "wire/reply.h"

namespace rockchuck::wire {

// The view must be pinned, or the writer's.
void run_read(Op op, index::View& view, Request& request, Reply& reply);

// The parts of `run_read`. They leave what they allocate in the view's `nodes`.
void read_page(index::View& view, Request& request, Reply& reply);
void read_highlights(index::View& view, Request& request, Reply& reply);

inline const plan::Node& read_query(index::View& view, Request& request,
                                    const QueryDecoder::Rules& rules = {}) {
  return QueryDecoder(view.catalog(), view.default_fields(), view.work(), rules).decode(request);
}

// MISMATCH unless it is one of `keywords`. `option` is what named it.
FieldId keyword_field(const index::View& view, std::string_view option, std::string_view name);

// Returns the document's record, which is valid until the next is read.
ByteReader put_document(index::View& view, search::Place place, Reply& reply);

} // namespace rockchuck::wire
