#include "wire/lookups.h"

#include "labels/lookup.h"
#include "search/keys.h"
#include "wire/documents.h"

namespace rockchuck::wire {
namespace {

void put_meta(const std::string* text, Reply& reply) {
  reply.put_flag(text != nullptr);
  if (text != nullptr) reply.put_string(*text);
}

} // namespace

ByteReader put_document(storage::View& view, search::Place place, Reply& reply) {
  const segment::Segment& segment = view.segments()[place.segment];
  const ByteReader record(segment.record(place.doc, view.work().record), segment.path());
  put_record(
      segment.ids().id_of(place.doc), record, [&](FieldId id) { return view.catalog().field(id); },
      {}, reply);
  reply.put_strings(labels::labels_of(view.segments(), place));
  return record;
}

void run_lookup(Op op, storage::View& view, Request& request, Reply& reply) {
  Arena& arena = view.work().nodes;
  const Arena::Scope scope(arena);
  if (op == Op::get_meta) return put_meta(view.catalog().meta(request.string(arena)), reply);
  if (op == Op::id_of)
    return reply.put_count(search::id_of_key(view.snapshot(), request.key(arena).bytes));
  const std::optional<search::Place> place = view.snapshot().locate(request.natural());
  reply.put_flag(place.has_value());
  if (place && op == Op::get) put_document(view, *place, reply);
  if (place && op == Op::labels_of) reply.put_strings(labels::labels_of(view.segments(), *place));
}

void run_lookup(Op op, commit::Transaction& transaction, Request& request, Reply& reply) {
  Arena& arena = transaction.view().work().nodes;
  const Arena::Scope scope(arena);
  if (op == Op::get_meta) return put_meta(transaction.meta(request.string(arena)), reply);
  if (op == Op::id_of) return reply.put_count(transaction.id_of_key(request.key(arena).bytes));
  const Id id = request.natural();
  const bool is_alive = transaction.is_alive(id);
  reply.put_flag(is_alive);
  if (is_alive && op == Op::get)
    put_record(
        id, transaction.record_of(id),
        [&](FieldId field) { return transaction.fields().field(field); }, {}, reply);
  if (is_alive) reply.put_strings(transaction.labels_of(id));
}

} // namespace rockchuck::wire
