#include "wire/reads.h"

#include "search/count.h"
#include "search/ids.h"
#include "search/keys.h"
#include "search/label_counts.h"
#include "upkeep/inspection.h"

namespace rockchuck::wire {
namespace {

using storage::View;

void search(View& view, Request& request, Reply& reply) {
  const plan::Node& plan = view.bind(read_query(request, view.work().nodes));
  const uint64_t limit = request.natural();
  const Order order = request.flag() ? Order::oldest : Order::newest;
  const search::IdRange range{request.natural() + 1, request.natural()};
  const size_t count = reply.reserve_count();
  search::find_ids(view.snapshot(), plan, order, range, limit, reply.numbers);
  reply.numbers[count] = static_cast<double>(reply.numbers.size() - count - 1);
}

void count(View& view, Request& request, Reply& reply) {
  const plan::Node& plan = view.bind(read_query(request, view.work().nodes));
  const auto distinct = request.optional_string(view.work().nodes);
  if (!distinct) return reply.put_count(search::count(view.snapshot(), plan));
  const FieldId field = search::keyword_field(view.catalog(), "distinct", *distinct);
  reply.put_count(search::count_groups(view.snapshot(), plan, field));
}

void label_counts(View& view, Request& request, Reply& reply) {
  const plan::Node& plan = view.bind(read_query(request, view.work().nodes));
  const auto counts =
      search::count_labels(view.snapshot(), plan, request.string(view.work().nodes)).counts;
  reply.put_count(counts.size());
  for (const auto& [label, count] : counts) {
    reply.put_string(label);
    reply.put_count(count);
  }
}

void explain(View& view, Request& request, Reply& reply) {
  std::vector<plan::Warning> warnings;
  view.bind(read_query(request, view.work().nodes), {.warnings = &warnings});
  reply.put_count(warnings.size());
  for (const plan::Warning& warning : warnings) {
    reply.put_count(warning.offset);
    reply.put_string(warning.message);
  }
}

void scan(View& view, Request& request, Reply& reply) {
  Arena& arena = view.work().nodes;
  search::Scan scan{read_key_range(request, arena), request.flag(), {}, request.natural()};
  scan.resume_after = request.optional_key(arena);
  const size_t count = reply.reserve_count();
  search::scan_keys(view.snapshot(), scan, [&](std::string_view key, Id id) {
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
  for (size_t i = 0; i < view.segments().size(); ++i)
    deleted += view.snapshot().labels().deleted(i).size();
  const auto& entries = view.manifest().segments;
  const auto sealed =
      static_cast<size_t>(std::ranges::count_if(entries, &storage::SegmentEntry::is_sealed));
  const upkeep::Usage usage = upkeep::measure_usage(view.store());
  for (const uint64_t number : std::initializer_list<uint64_t>{
           view.totals().documents, deleted, entries.size(), entries.size() - sealed, usage.bytes,
           view.manifest().format, usage.handles}) {
    reply.put_count(number);
  }
  reply.put_flag(view.manifest().rules.store_text);
  reply.put_flag(view.manifest().rules.fold_accents);
  reply.put_string(simd::kernels.name);
  const auto last = view.store().control().last_failure.get();
  reply.put_flag(last.has_value());
  if (last) {
    reply.put_string(name_of(last->failure.code));
    reply.put_string(last->failure.message);
    reply.put_count(last->epoch_ms);
  }
  const size_t fields = reply.reserve_count();
  for (const segment::Field& field : view.catalog().fields()) {
    if (field.name == segment::kLogTimeField) continue;
    reply.count_one(fields);
    reply.put_string(field.name);
    reply.put_string(name_of(field.kind));
  }
}

} // namespace

void run_read(Op op, View& view, Request& request, Reply& reply) {
  if (kind_of(op) == OpKind::lookup) return run_lookup(op, view, request, reply);
  const Arena::Scope scope(view.work().nodes);
  switch (op) {
  case Op::search: return search(view, request, reply);
  case Op::count: return count(view, request, reply);
  case Op::page: return read_page(view, request, reply);
  case Op::label_counts: return label_counts(view, request, reply);
  case Op::aggregate: return read_summaries(view, request, reply);
  case Op::explain: return explain(view, request, reply);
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
