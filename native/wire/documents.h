// Documents in requests and in replies.
#pragma once

#include "base/callback.h"
#include "commit/entry.h"
#include "segment/record.h"
#include "wire/reply.h"
#include "wire/request.h"

namespace rockchuck::wire {

// Both are made in `arena`.
std::span<const commit::Value> read_fields(Request& request, Arena& arena);
commit::Entry read_entry(Request& request, Arena& arena);

// Finds a field by its number. Null if there is none.
using FieldFinder = Callback<const segment::Field*(FieldId)>;
// The names of the top-level fields to give. Without it, all are given.
using Selection = std::optional<std::span<const std::string_view>>;

// All of a document but its labels.
void put_record(Id id, ByteReader record, FieldFinder fields, Selection selection, Reply& reply);

} // namespace rockchuck::wire
