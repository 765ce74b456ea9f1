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
// The names or dotted paths of the fields to give. Without it, all are given.
using Selection = std::optional<std::span<const std::string_view>>;

inline Selection read_selection(Request& request, Arena& arena) {
  return request.flag() ? Selection(request.strings(arena)) : std::nullopt;
}

// Gives an id, or what id_of_key(key) gives, which is 0 for an unused key.
template <class IdOfKey> Id read_ref(Request& request, Arena& arena, IdOfKey id_of_key) {
  return request.choice<RefKind>() == RefKind::id ? request.natural()
                                                  : id_of_key(request.key(arena));
}

// All of a document but its labels.
void put_record(Id id, ByteReader record, FieldFinder fields, Selection selection, Reply& reply);

} // namespace rockchuck::wire
