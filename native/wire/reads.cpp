#include "wire/reads.h"

#include "index/inspection.h"
#include "search/keys.h"

namespace rockchuck::wire {
namespace {

using index::View;

void put_labels(View& view, search::Place place, Reply& reply) {
  const std::vector<std::string> labels = view.segments().labels_of(place);
  reply.put_count(labels.size());
  for (const std::string& label : labels) reply.put_string(label);
}

void put_value(const segment::Item& item, Reply& reply) {
  const auto put_tag = [&](ValueTag tag) { reply.put(static_cast<uint8_t>(tag)); };
  if (item.is_number()) {
    put_tag(item.tag == segment::Tag::number ? ValueTag::number : ValueTag::date);
    reply.put(item.number());
  } else if (item.is_list()) {
    put_tag(ValueTag::strings);
    const size_t count = reply.reserve_count();
    item.for_each_string([&](std::string_view text) {
      reply.put_string(text);
      reply.count_one(count);
    });
  } else {
    put_tag(ValueTag::string);
    reply.put_string(text_of(item.payload));
  }
}

void search(View& view, Request& request, Reply& reply) {
  const plan::Node& plan = read_query(view, request);
  const uint64_t limit = request.natural();
  const search::Course course{request.flag() ? Order::oldest : Order::newest, request.natural() + 1,
                              request.natural()};
  const size_t count = reply.reserve_count();
  search::find_ids(view.search(), plan, course, limit, reply.numbers);
  reply.numbers[count] = static_cast<double>(reply.numbers.size() - count - 1);
}

void count(View& view, Request& request, Reply& reply) {
  const plan::Node& plan = read_query(view, request);
  const auto distinct = request.optional_string(view.work().nodes);
  reply.put_count(distinct ? search::count_distinct(view.search(), plan,
                                                    keyword_field(view, "distinct", *distinct))
                           : search::count(view.search(), plan));
}

void label_counts(View& view, Request& request, Reply& reply) {
  const auto counts =
      search::count_labels(view.search(), request.flag() ? read_query(view, request) : plan::kAll);
  reply.put_count(counts.size());
  for (const auto& [label, count] : counts) {
    reply.put_string(label);
    reply.put_count(count);
  }
}

void scan(View& view, Request& request, Reply& reply) {
  Arena& arena = view.work().nodes;
  search::Scan scan{
      {request.key(arena).bytes, request.optional_key(arena), request.optional_key(arena)},
      request.flag(),
      {},
      request.natural()};
  scan.resume_after = request.optional_key(arena);
  const size_t count = reply.reserve_count();
  search::scan_keys(view.search(), scan, [&](std::string_view key, Id id) {
    reply.put_key(key, view.store().path());
    reply.put_count(id);
    reply.count_one(count);
  });
}

void analyze(View& view, Request& request, Reply& reply) {
  const text::Tokens tokens = view.work().analyzer.analyze(request.string(view.work().nodes));
  reply.put_count(tokens.size());
  for (size_t i = 0; i < tokens.size(); ++i) reply.put_string(tokens[i]);
}

void stats(View& view, Reply& reply) {
  uint64_t deleted = 0;
  for (size_t i = 0; i < view.segments().size(); ++i) deleted += view.segments().deleted(i).size();
  const auto& entries = view.manifest().segments;
  const auto sealed =
      static_cast<size_t>(std::ranges::count_if(entries, &index::SegmentEntry::is_sealed));
  const index::Usage usage = index::measure_usage(view.store());
  for (const uint64_t number : std::initializer_list<uint64_t>{
           view.totals().documents, deleted, entries.size(), entries.size() - sealed, usage.bytes,
           codec::kFormat, usage.handles}) {
    reply.put_count(number);
  }
  reply.put_flag(view.store().rules().store_text);
  reply.put_flag(view.store().rules().fold_accents);
  reply.put_string(simd::kernels.name);
  reply.put_count(view.catalog().fields().size());
  for (const segment::Field& field : view.catalog().fields()) {
    reply.put_string(field.name);
    reply.put(static_cast<uint8_t>(field.kind));
  }
}

} // namespace

FieldId keyword_field(const View& view, std::string_view option, std::string_view name) {
  const std::optional<FieldId> field = view.catalog().find(name);
  if (!field || view.catalog().fields()[*field].kind != segment::FieldKind::keyword) {
    fail(Code::mismatch, std::string(option) + " needs a keyword field, and " + quote(name) +
                             " is not one. Name it in keywords when the index is made.");
  }
  return *field;
}

ByteReader put_document(View& view, search::Place place, Reply& reply) {
  const segment::Segment& segment = view.segments()[place.segment];
  const ByteReader record(segment.record(place.doc, view.work().record), segment.path());
  reply.put_count(segment.ids().id_of(place.doc));
  reply.put_key(segment::key_of(record), segment.path());
  const size_t fields = reply.reserve_count();
  for (ByteReader items = record; !items.done();) {
    const segment::Item item = segment::read_item(items);
    if (item.tag == segment::Tag::key) continue;
    if (item.field >= view.catalog().fields().size()) {
      fail_corrupt(segment.path(), "a document has a field that the index does not");
    }
    reply.put_string(view.catalog().fields()[item.field].name);
    put_value(item, reply);
    reply.count_one(fields);
  }
  put_labels(view, place, reply);
  return record;
}

void run_read(Op op, View& view, Request& request, Reply& reply) {
  Arena& arena = view.work().nodes;
  const Arena::Scope scope(arena);
  switch (op) {
  case Op::search: return search(view, request, reply);
  case Op::count: return count(view, request, reply);
  case Op::page: return read_page(view, request, reply);
  case Op::label_counts: return label_counts(view, request, reply);
  case Op::get:
  case Op::labels_of: {
    const std::optional<search::Place> place = view.segments().locate(request.natural());
    reply.put_flag(place.has_value());
    if (place && op == Op::get) put_document(view, *place, reply);
    if (place && op == Op::labels_of) put_labels(view, *place, reply);
    return;
  }
  case Op::id_of:
    return reply.put_count(search::id_of_key(view.search(), request.key(arena).bytes));
  case Op::scan: return scan(view, request, reply);
  case Op::get_meta: {
    const std::string* text = view.catalog().meta(request.string(arena));
    reply.put_flag(text != nullptr);
    if (text != nullptr) reply.put_string(*text);
    return;
  }
  case Op::highlight: return read_highlights(view, request, reply);
  case Op::analyze: return analyze(view, request, reply);
  case Op::state:
    reply.put_count(view.totals().documents);
    reply.put_count(view.totals().version);
    return reply.put_count(view.totals().next_id - 1);
  case Op::stats: return stats(view, reply);
  default: fail_malformed();
  }
}

} // namespace rockchuck::wire
