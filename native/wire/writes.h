// The requests that write.
#pragma once

#include "index/index.h"
#include "wire/reply.h"
#include "wire/request.h"

namespace rockchuck::wire {

void run_write(Op op, commit::Transaction& transaction, Request& request, Reply& reply);
void run_reindex(Op op, index::Index::Writing& writing, Request& request, Reply& reply);

} // namespace rockchuck::wire
