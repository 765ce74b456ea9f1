#include "wire/writes.h"

#include "wire/documents.h"
#include "wire/query_decoder.h"

namespace rockchuck::wire {
namespace {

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
