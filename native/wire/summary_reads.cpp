// The request and the reply of `aggregate`.
#include "summary/summarize.h"
#include "wire/reads.h"

namespace rockchuck::wire {
namespace {

using Kind = summary::Request::Kind;
using summary::Unit;

std::vector<summary::Request> read_requests(Request& request, Arena& arena, size_t depth);

Unit read_unit(Request& request) {
  switch (request.choice<Interval>()) {
  case Interval::width: return Unit::width;
  case Interval::second: return Unit::second;
  case Interval::minute: return Unit::minute;
  case Interval::hour: return Unit::hour;
  case Interval::day: return Unit::day;
  case Interval::week: return Unit::week;
  case Interval::month: return Unit::month;
  case Interval::year: return Unit::year;
  }
  fail_malformed();
}

summary::Request read_request(Request& request, Arena& arena, size_t depth) {
  const auto kind = request.choice<SummaryKind>();
  const std::string_view field = request.string(arena);
  switch (kind) {
  case SummaryKind::top:
    return {.kind = Kind::top,
            .field = field,
            .limit = request.natural(),
            .each = read_requests(request, arena, depth + 1)};
  case SummaryKind::histogram: {
    const Unit unit = read_unit(request);
    const double width = unit == Unit::width ? request.number() : 0;
    return {.kind = Kind::histogram,
            .field = field,
            .unit = unit,
            .width = width,
            .each = read_requests(request, arena, depth + 1)};
  }
  case SummaryKind::stats: return {Kind::stats, field};
  case SummaryKind::distinct: return {Kind::distinct, field};
  case SummaryKind::percentiles: {
    std::vector<double> at(request.count());
    for (double& percent : at) percent = request.number();
    return {.kind = Kind::percentiles, .field = field, .at = std::move(at)};
  }
  }
  fail_malformed();
}

std::vector<summary::Request> read_requests(Request& request, Arena& arena, size_t depth) {
  if (depth > limits::kValueDepth) fail_limit("The summary", limits::kValueDepth, "levels");
  std::vector<summary::Request> requests;
  for (size_t left = request.count(); left > 0; --left)
    requests.push_back(read_request(request, arena, depth));
  return requests;
}

std::span<const summary::ZoneSpan> read_zone(Request& request, Arena& arena) {
  const auto within = [&](double most) {
    const double value = request.number();
    if (!(std::abs(value) <= most)) fail_malformed();
    return static_cast<int64_t>(value);
  };
  constexpr double kBeyondDates = 9e15;
  const auto zone = arena.array<summary::ZoneSpan>(request.count());
  int64_t end = INT64_MIN;
  for (summary::ZoneSpan& span : zone) {
    span = {within(kBeyondDates), within(kBeyondDates), within(summary::Calendar::kDayMs)};
    if (span.from < std::exchange(end, span.to) || span.to <= span.from) fail_malformed();
  }
  return zone;
}

void put_value(const summary::Value& value, Reply& reply) {
  if (const auto* number = std::get_if<double>(&value)) {
    reply.put_choice(ValueTag::number);
    reply.put(*number);
  } else if (const auto* date = std::get_if<summary::Date>(&value)) {
    reply.put_choice(ValueTag::date);
    reply.put(date->epoch_ms);
  } else if (const auto* flag = std::get_if<bool>(&value)) {
    reply.put_choice(ValueTag::boolean);
    reply.put_flag(*flag);
  } else if (const auto* text = std::get_if<std::string>(&value)) {
    reply.put_choice(ValueTag::string);
    reply.put_string(*text);
  } else {
    reply.put_choice(ValueTag::undefined);
  }
}

void put_results(std::span<const summary::Result> results, Reply& reply) {
  reply.put_count(results.size());
  for (const summary::Result& result : results) {
    reply.put_choice(result.values.empty() ? SummaryResult::buckets : SummaryResult::values);
    reply.put_count(result.values.size() + result.buckets.size());
    for (const summary::Value& value : result.values) put_value(value, reply);
    for (const summary::Bucket& bucket : result.buckets) {
      Deadline::check_seldom();
      put_value(bucket.value, reply);
      reply.put_count(bucket.count);
      put_results(bucket.each, reply);
    }
  }
}

} // namespace

void read_summaries(storage::View& view, Request& request, Reply& reply) {
  view.require_format_2("aggregate");
  Arena& arena = view.work().nodes;
  const plan::Node& plan = view.bind(read_query(request, arena));
  summary::Calendar calendar(read_zone(request, arena));
  const std::vector<summary::Request> requests = read_requests(request, arena, 0);
  summary::Context context{view.snapshot(), view.catalog(), view.manifest().rules.store_text,
                           calendar};
  const std::vector<summary::Result> results = summary::summarize(context, plan, requests);
  reply.put_count(calendar.missing_eras().size());
  for (const int64_t era : calendar.missing_eras()) reply.put(static_cast<double>(era));
  put_results(results, reply);
}

} // namespace rockchuck::wire
