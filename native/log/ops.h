// What a commit does, as the sequence of operations that the log stores and the live segment
// applies. Documents take the next ids in turn. Operations hold ids, never queries, and only
// changes that take effect, so applying them needs no other segment.
#pragma once

#include "base/ids.h"
#include "base/varint.h"

namespace rockchuck::log {

enum class OpKind : uint8_t {
  document = 0, // `value` is its record
  attach = 1,   // the label `name` to the ids in `value`
  detach = 2,
  field = 3, // defines the next field, `name`; `value` is one byte, its kind
  meta = 4   // sets the entry `name` to `value`
};

struct Op {
  OpKind kind;
  std::string_view name; // a document has none
  Bytes value;

  bool changes_catalog() const { return kind == OpKind::field || kind == OpKind::meta; }
};

inline void put_op(Buffer& out, const Op& op) {
  put_varint(out, static_cast<uint8_t>(op.kind));
  if (op.kind != OpKind::document) put_string(out, op.name);
  put_string(out, text_of(op.value));
}

inline Op read_op(ByteReader& in) {
  Op op{static_cast<OpKind>(in.varint_up_to(static_cast<uint8_t>(OpKind::meta))), {}, {}};
  if (op.kind != OpKind::document) op.name = in.string();
  op.value = bytes_of(in.string());
  return op;
}

// Ids rise, and each is stored as its distance from the one before.
inline void put_ids(Buffer& out, std::span<const Id> ids) {
  Id previous = 0;
  for (const Id id : ids) put_varint(out, id - std::exchange(previous, id));
}

template <class Visit> void for_each_id(ByteReader ids, Visit visit) {
  for (Id id = 0; !ids.done();) visit(id += ids.varint_up_to(kEndOfIds - id));
}

} // namespace rockchuck::log
