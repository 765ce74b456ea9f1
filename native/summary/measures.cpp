// Stats and percentiles, which take every value of a number or date field.
#include <cmath>

#include "base/deadline.h"
#include "summary/exact_sum.h"
#include "summary/field_values.h"
#include "summary/selection.h"

namespace rockchuck::summary {
namespace {

// Keeps a Measure for each owner, and gives it the ordered bits of that owner's values.
template <class Measure> class MeasureAggregator : public Aggregator {
public:
  MeasureAggregator(Context& context, NamedField field)
      : segments_(context.snapshot.segments()), field_(field) {}

  void begin_segment(size_t segment) final { reader_.emplace(segments_[segment], field_.id); }
  void add(const Batch& batch) final {
    reader_->read(batch.docs, values_);
    if (batch.owners == nullptr) return measure_of(0).add(values_.values.view());
    for (size_t i = 0; i < values_.size(); ++i)
      measure_of(batch.owners[values_.place(i)]).add({&values_.values[i], 1});
  }

protected:
  Measure& measure_of(uint32_t owner) {
    if (owner >= measures_.size()) measures_.resize(owner + size_t{1});
    return measures_[owner];
  }
  Value typed(double number) const { return value_of(number, field_.kind); }

private:
  const segment::SegmentList& segments_;
  NamedField field_;
  std::optional<FieldValues> reader_;
  Values values_;
  std::vector<Measure> measures_;
};

struct Stats {
  uint64_t count = 0;
  uint64_t least = UINT64_MAX;
  uint64_t greatest = 0;
  ExactSum sum;

  void add(std::span<const uint64_t> values) {
    count += values.size();
    for (const uint64_t bits : values) {
      least = std::min(least, bits);
      greatest = std::max(greatest, bits);
      sum.add(codec::number_of(bits));
    }
  }
};

class StatsAggregator final : public MeasureAggregator<Stats> {
public:
  using MeasureAggregator::MeasureAggregator;

  Result result(uint32_t owner) override {
    const Stats& stats = measure_of(owner);
    const auto count = static_cast<double>(stats.count);
    const double sum = stats.sum.total();
    Result result;
    result.values.resize(5);
    result.values[0] = count;
    result.values[3] = sum;
    if (stats.count == 0) return result;
    result.values[1] = typed(codec::number_of(stats.least));
    result.values[2] = typed(codec::number_of(stats.greatest));
    result.values[4] = typed(sum / count);
    return result;
  }
};

struct AllValues {
  Array<uint64_t> values;

  void add(std::span<const uint64_t> more) { values.append(more); }
};

class PercentilesAggregator final : public MeasureAggregator<AllValues> {
public:
  PercentilesAggregator(Context& context, NamedField field, std::span<const double> at)
      : MeasureAggregator(context, field), at_(at) {}

  Result result(uint32_t owner) override {
    const std::span<const uint64_t> values = measure_of(owner).values.view();
    if (values.empty()) return {.values = std::vector<Value>(at_.size())};
    const auto size = static_cast<double>(values.size());
    std::vector<size_t> ranks;
    ranks.reserve(at_.size());
    for (const double percent : at_) {
      // A decimal such as 16.1 is a little more as a double, which must not reach the next rank.
      const double rank = std::ceil(percent * size / 100 * (1 - 0x1p-50));
      ranks.push_back(rank > 1 ? static_cast<size_t>(std::min(rank, size)) - 1 : 0);
    }
    Result result;
    for (const uint64_t bits : select_ranks(values, ranks))
      result.values.push_back(typed(codec::number_of(bits)));
    return result;
  }

private:
  std::span<const double> at_;
};

} // namespace

std::unique_ptr<Aggregator> make_stats(Context& context, NamedField field) {
  return std::make_unique<StatsAggregator>(context, field);
}

std::unique_ptr<Aggregator> make_percentiles(Context& context, const Request& request,
                                             NamedField field) {
  return std::make_unique<PercentilesAggregator>(context, field, request.at);
}

} // namespace rockchuck::summary
