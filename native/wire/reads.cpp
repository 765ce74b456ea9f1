#include "wire/reads.h"

#include "index/inspection.h"
#include "search/keys.h"

namespace rockchuck::wire {
namespace {

using index::View;

void search(View& view, Request& request, Reply& reply) {
  const plan::Node& plan = view.bind(read_query(request, view.work().nodes));
  const uint64_t limit = request.natural();
  const search::Course course{request.flag() ? Order::oldest : Order::newest, request.natural() + 1,
                              request.natural()};
  const size_t count = reply.reserve_count();
  search::find_ids(view.search(), plan, course, limit, reply.numbers);
  reply.numbers[count] = static_cast<double>(reply.numbers.size() - count - 1);
}

void count(View& view, Request& request, Reply& reply) {
  const plan::Node& plan = view.bind(read_query(request, view.work().nodes));
  const auto distinct = request.optional_string(view.work().nodes);
  reply.put_count(distinct ? search::count_distinct(view.search(), plan,
                                                    keyword_field(view, "distinct", *distinct))
                           : search::count(view.search(), plan));
}

void label_counts(View& view, Request& request, Reply& reply) {
  const auto counts = search::count_labels(
      view.search(),
      request.flag() ? view.bind(read_query(request, view.work().nodes)) : plan::kAll);
  reply.put_count(counts.size());
  for (const auto& [label, count] : counts) {
    reply.put_string(label);
    reply.put_count(count);
  }
}

void scan(View& view, Request& request, Reply& reply) {
  Arena& arena = view.work().nodes;
  search::Scan scan{read_key_range(request, arena), request.flag(), {}, request.natural()};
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
  const auto last = view.store().control().last_failure.get();
  reply.put_flag(last.has_value());
  if (last) {
    reply.put_string(name_of(last->failure.code));
    reply.put_string(last->failure.message);
    reply.put_count(last->epoch_ms);
  }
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

void run_read(Op op, View& view, Request& request, Reply& reply) {
  Arena& arena = view.work().nodes;
  const Arena::Scope scope(arena);
  switch (op) {
  case Op::search: return search(view, request, reply);
  case Op::count: return count(view, request, reply);
  case Op::page: return read_page(view, request, reply);
  case Op::label_counts: return label_counts(view, request, reply);
  case Op::get:
  case Op::labels_of:
  case Op::id_of:
  case Op::get_meta: return run_lookup(op, view, request, reply);
  case Op::scan: return scan(view, request, reply);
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
