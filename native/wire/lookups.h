// The requests that look one thing up by id, key or name. Inside a transaction they can see its
// writes so far.
#pragma once

#include "commit/transaction.h"
#include "wire/documents.h"

namespace rockchuck::wire {

void run_lookup(Op op, storage::View& view, Request& request, Reply& reply);
void run_lookup(Op op, commit::Transaction& transaction, Request& request, Reply& reply);

// Returns the document's record, which is valid until the next is read.
ByteReader put_document(storage::View& view, search::Place place, Selection selection,
                        Reply& reply);

} // namespace rockchuck::wire
