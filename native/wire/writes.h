// The requests that write.
#pragma once

#include "index/transaction.h"
#include "wire/reply.h"
#include "wire/request.h"

namespace rockchuck::wire {

void run_write(Op op, index::Transaction& transaction, Request& request, Reply& reply);

} // namespace rockchuck::wire
