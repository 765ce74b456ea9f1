#include "wire/lookups.h"

#include "labels/lookup.h"
#include "search/keys.h"

namespace rockchuck::wire {
namespace {

void put_meta(const std::string* text, Reply& reply) {
  reply.put_flag(text != nullptr);
  if (text != nullptr) reply.put_string(*text);
}

} // namespace

ByteReader put_document(storage::View& view, search::Place place, Selection selection,
                        Reply& reply) {
  const segment::Segment& segment = view.segments()[place.segment];
  const ByteReader record(segment.record(place.doc, view.work().record), segment.path());
  put_record(
      segment.ids().id_of(place.doc), record, [&](FieldId id) { return view.catalog().field(id); },
      selection, reply);
  reply.put_strings(labels::labels_of(view.segments(), place));
  return record;
}

void run_lookup(Op op, storage::View& view, Request& request, Reply& reply) {
  Arena& arena = view.work().nodes;
  const Arena::Scope scope(arena);
  if (op == Op::get_meta) return put_meta(view.catalog().meta(request.string(arena)), reply);
  const auto id_of_key = [&](std::string_view key) {
    return search::id_of_key(view.snapshot(), key);
  };
  if (op == Op::id_of) return reply.put_count(id_of_key(request.key(arena)));
  const std::optional<search::Place> place =
      view.snapshot().locate(read_ref(request, arena, id_of_key));
  reply.put_flag(place.has_value());
  if (place && op == Op::get) put_document(view, *place, read_selection(request, arena), reply);
  if (place && op == Op::labels_of) reply.put_strings(labels::labels_of(view.segments(), *place));
}

void run_lookup(Op op, commit::Transaction& transaction, Request& request, Reply& reply) {
  Arena& arena = transaction.view().work().nodes;
  const Arena::Scope scope(arena);
  if (op == Op::get_meta) return put_meta(transaction.meta(request.string(arena)), reply);
  if (op == Op::id_of) return reply.put_count(transaction.id_of_key(request.key(arena)));
  const Id id =
      read_ref(request, arena, [&](std::string_view key) { return transaction.id_of_key(key); });
  const bool is_alive = transaction.is_alive(id);
  reply.put_flag(is_alive);
  if (!is_alive) return;
  if (op == Op::get) {
    const auto field_of = [&](FieldId field) { return transaction.fields().field(field); };
    put_record(id, transaction.record_of(id), field_of, read_selection(request, arena), reply);
  }
  reply.put_strings(transaction.labels_of(id));
}

} // namespace rockchuck::wire
