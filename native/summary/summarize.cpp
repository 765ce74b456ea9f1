#include "summary/summarize.h"

#include "search/walk.h"

namespace rockchuck::summary {
namespace {

using segment::FieldKind;
using Kind = Request::Kind;

NamedField field_for(const Context& context, const Request& request) {
  const std::optional<FieldId> id = context.catalog.find(request.field);
  if (!id) return {static_cast<FieldId>(context.catalog.fields().size()), FieldKind::number};
  const FieldKind kind = context.catalog.fields()[*id].kind;
  const auto refuse = [&](std::string_view needs) {
    fail(Code::mismatch, "This summary needs " + std::string(needs) + ", and " +
                             quote(request.field) + " is a " + std::string(name_of(kind)) +
                             " field. Name another.");
  };
  const bool takes_any_kind = request.kind == Kind::top || request.kind == Kind::distinct;
  if (!takes_any_kind && !is_numeric(kind)) refuse("a number or date field");
  if (request.unit != Unit::width && kind != FieldKind::date)
    refuse("a date field to go by the calendar");
  if (kind == FieldKind::text && !context.stores_text)
    refuse("a keyword field in an index made with store: false");
  return {*id, kind};
}

class SummaryCollector final : public search::Collector {
public:
  SummaryCollector(Context& context, std::span<const Request> requests)
      : segments_(context.snapshot.segments()) {
    for (const Request& request : requests) all_.push_back(make_aggregator(context, request, true));
  }

  std::vector<Result> results() {
    std::vector<Result> results;
    results.reserve(all_.size());
    for (const auto& aggregator : all_) results.push_back(aggregator->result(0));
    return results;
  }

  bool begin_segment(size_t segment, match::Matcher& matcher) override {
    const bool matches_all =
        matcher.estimate().exact && matcher.estimate().most == segments_[segment].docs();
    reading_.clear();
    for (const auto& aggregator : all_) {
      aggregator->begin_segment(segment);
      if (!matches_all || !aggregator->add_all()) reading_.push_back(aggregator.get());
    }
    return !reading_.empty();
  }

  void collect(match::Matches& matches) override {
    const std::span<const Doc> docs = matches.docs();
    for (size_t at = 0; at < docs.size(); at += kBatchDocs) {
      const Batch batch{docs.subspan(at, std::min(kBatchDocs, docs.size() - at)), nullptr};
      for (Aggregator* aggregator : reading_) {
        Deadline::check();
        aggregator->add(batch);
      }
    }
  }

private:
  const segment::SegmentList& segments_;
  std::vector<std::unique_ptr<Aggregator>> all_;
  std::vector<Aggregator*> reading_; // those that need this segment's documents
};

} // namespace

std::unique_ptr<Aggregator> make_aggregator(Context& context, const Request& request,
                                            bool is_all_shown) {
  const NamedField field = field_for(context, request);
  if (request.kind == Kind::stats) return make_stats(context, field);
  if (request.kind == Kind::percentiles) return make_percentiles(context, request, field);
  return make_buckets(context, request, field, is_all_shown);
}

std::vector<Result> summarize(Context& context, const plan::Node& plan,
                              std::span<const Request> requests) {
  SummaryCollector collector(context, requests);
  search::Walk(context.snapshot, plan).run(collector);
  return collector.results();
}

} // namespace rockchuck::summary
