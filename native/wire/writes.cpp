#include "wire/writes.h"

#include "wire/reads.h"

namespace rockchuck::wire {
namespace {

using segment::FieldKind;

commit::FieldValue read_field(Request& request, Arena& arena) {
  commit::FieldValue value{request.string(arena), FieldKind::text, false, 0, {}};
  const auto tag = request.choice<ValueTag>();
  if (tag == ValueTag::string) {
    value.strings = {arena.make<std::string_view>(request.string(arena)), 1};
  } else if (tag == ValueTag::strings) {
    value.is_list = true;
    value.strings = request.strings(arena);
  } else {
    value.kind = tag == ValueTag::number ? FieldKind::number : FieldKind::date;
    value.number = request.number();
  }
  return value;
}

commit::Entry read_entry(Request& request, Arena& arena) {
  const Key key = request.flag() ? request.key(arena) : Key{};
  const auto fields = arena.array<commit::FieldValue>(request.count());
  for (commit::FieldValue& field : fields) field = read_field(request, arena);
  commit::Entry entry{key.bytes, key.parts, fields, {}};
  if (request.flag()) entry.labels = request.strings(arena);
  return entry;
}

void add(commit::Transaction& transaction, Request& request, Reply& reply) {
  Arena& arena = transaction.view().work().nodes;
  const bool if_absent = request.flag();
  const size_t count = request.count();
  reply.put_count(count);
  for (size_t i = 0; i < count; ++i) {
    const Arena::Scope scope(arena);
    reply.put_count(transaction.add(read_entry(request, arena), if_absent));
  }
}

void dispatch(Op op, commit::Transaction& transaction, Request& request, Reply& reply) {
  Arena& arena = transaction.view().work().nodes;
  const Arena::Scope scope(arena);
  switch (op) {
  case Op::add: return add(transaction, request, reply);
  case Op::remove: return reply.put_flag(transaction.remove(request.natural()));
  case Op::remove_where:
    return reply.put_count(transaction.remove_where(read_query(request, arena)));
  case Op::set_label: {
    const Id id = request.natural();
    const std::string_view label = request.string(arena);
    return transaction.set_label(id, label, request.flag());
  }
  case Op::relabel: {
    const plan::Query& query = read_query(request, arena);
    const std::span<const std::string_view> attach = request.strings(arena);
    return reply.put_count(transaction.relabel(query, attach, request.strings(arena)));
  }
  case Op::set_meta: {
    const std::string_view name = request.string(arena);
    return transaction.set_meta(name, request.string(arena));
  }
  default: fail_malformed();
  }
}

} // namespace

void run_write(Op op, commit::Transaction& transaction, Request& request, Reply& reply) {
  transaction.attempt([&] { dispatch(op, transaction, request, reply); });
}

} // namespace rockchuck::wire
