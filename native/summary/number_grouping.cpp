// Groups of numbers and dates: whole values, intervals of one width, or periods of the calendar.
#include <cmath>

#include "summary/grouping.h"
#include "summary/numbering.h"

namespace rockchuck::summary {
namespace {

class NumberGrouping final : public Grouping {
public:
  NumberGrouping(Context& context, NamedField field, const Request& request)
      : segments_(context.snapshot.segments()), calendar_(context.calendar), field_(field),
        request_(request) {}

  void begin_segment(size_t segment) override { values_.emplace(segments_[segment], field_.id); }

  void read(std::span<const Doc> docs, Values& values, Array<uint32_t>& groups) override {
    values_->read(docs, values);
    groups.resize(values.size());
    const auto map = [&](auto group_of) {
      const uint64_t* in = values.values.data();
      uint32_t* out = groups.data();
      for (size_t i = 0, size = groups.size(); i < size; ++i) out[i] = group_of(in[i]);
    };
    if (request_.kind != Request::Kind::histogram)
      return map([&](uint64_t bits) { return starts_.number_of(bits); });
    if (request_.unit == Unit::width) {
      return map(
          [&](uint64_t bits) { return group_from(start_of_interval(codec::number_of(bits))); });
    }
    if (request_.unit < Unit::day)
      return map([&](uint64_t bits) { return group_of_period(time_of(bits)); });
    days_.resize(kKeptDays);
    map([&](uint64_t bits) { return group_by_day(time_of(bits)); });
  }

  size_t size() const override { return starts_.size(); }
  Value value_of(uint32_t group) override {
    return summary::value_of(codec::number_of(starts_.key_of(group)), field_.kind);
  }
  bool precedes(uint32_t a, uint32_t b) override { return starts_.key_of(a) < starts_.key_of(b); }

private:
  static constexpr size_t kKeptDays = 2048;

  struct Day {
    int32_t number = INT32_MIN;
    uint32_t group = 0;
  };

  // Only a damaged column has a date outside the range of a Date.
  static int64_t time_of(uint64_t bits) {
    constexpr double kLastTime = 8.64e15;
    const double time = codec::number_of(bits);
    return std::abs(time) <= kLastTime ? static_cast<int64_t>(time) : 0;
  }

  double start_of_interval(double value) const {
    const double start = std::floor(value / request_.width) * request_.width;
    return std::isfinite(start) ? start : value;
  }
  uint32_t group_from(double start) { return starts_.number_of(codec::ordered_bits(start)); }
  uint32_t group_of_period(int64_t time) {
    return group_from(static_cast<double>(calendar_.start_of(time, request_.unit)));
  }

  // A period of a day or more follows from the day alone, so recent days' groups are kept.
  uint32_t group_by_day(int64_t time) {
    const auto number = static_cast<int32_t>(calendar_.day_of(time));
    Day& day = days_[static_cast<uint32_t>(number) % kKeptDays];
    if (day.number != number) [[unlikely]]
      day = {number, group_of_period(time)};
    return day.group;
  }

  const segment::SegmentList& segments_;
  Calendar& calendar_;
  NamedField field_;
  const Request& request_;
  std::optional<FieldValues> values_;
  Numbering starts_; // the ordered bits of each group's least value
  std::vector<Day> days_;
};

} // namespace

std::unique_ptr<Grouping> group_by_number(Context& context, NamedField field,
                                          const Request& request) {
  return std::make_unique<NumberGrouping>(context, field, request);
}

} // namespace rockchuck::summary
