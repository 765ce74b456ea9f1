#include "summary/calendar.h"

#include <array>
#include <chrono>

namespace rockchuck::summary {
namespace {

// The first day of the week, month or year that holds a day. Both count from the epoch.
int64_t first_day_of(int64_t day, Unit unit) {
  namespace chrono = std::chrono;
  if (unit == Unit::day) return day;
  // The epoch was a Thursday.
  if (unit == Unit::week) return floor_divide(day + 3, 7) * 7 - 3;
  // The calendar repeats every 400 years, which keeps the year within what chrono can hold.
  constexpr int64_t kCycleDays = 146'097;
  const int64_t cycle = floor_divide(day, kCycleDays) * kCycleDays;
  const chrono::year_month_day date{chrono::sys_days(chrono::days(day - cycle))};
  const chrono::month month = unit == Unit::month ? date.month() : chrono::January;
  return cycle + chrono::sys_days(date.year() / month / 1).time_since_epoch().count();
}

} // namespace

int64_t usual_length(Unit unit) {
  constexpr int64_t kDay = Calendar::kDayMs;
  constexpr std::array<int64_t, 8> kLengths = {1,    1000,     60'000,    3'600'000,
                                               kDay, 7 * kDay, 30 * kDay, 365 * kDay};
  return kLengths.at(static_cast<size_t>(unit));
}

ZoneSpan Calendar::find(int64_t time) {
  const auto found =
      std::ranges::partition_point(zone_, [time](const ZoneSpan& span) { return span.to <= time; });
  if (found != zone_.end() && found->from <= time) return *found;
  const int64_t era = floor_divide(time, kEraMs);
  missing_.insert(era);
  return {era * kEraMs, (era + 1) * kEraMs, 0};
}

int64_t Calendar::start_of(int64_t time, Unit unit) {
  ZoneSpan span = span_at(time);
  if (unit < Unit::day) {
    const int64_t length = usual_length(unit);
    const int64_t start = floor_divide(time + span.offset, length) * length - span.offset;
    // Looking before the span shows whether the clocks changed there, or only what is known ends.
    if (start < span.from) find(span.from - 1);
    return std::max(start, span.from);
  }
  const int64_t wall = first_day_of(floor_divide(time + span.offset, kDayMs), unit) * kDayMs;
  // No change of the clocks is as large as this.
  constexpr int64_t kLargestChange = 2 * kDayMs;
  while (span.from + span.offset + kLargestChange > wall) {
    const ZoneSpan before = find(span.from - 1);
    if (span.from + before.offset <= wall) break;
    span = before;
  }
  // If the clocks skipped the period's first moment, it began when they did so.
  return std::max(wall - span.offset, span.from);
}

ZoneSpan Calendar::around(int64_t time, Unit unit) {
  const ZoneSpan span = span_at(time);
  const int64_t length = usual_length(unit);
  const auto start = [&](int64_t wall) {
    return unit < Unit::day ? floor_divide(wall, length) * length
                            : first_day_of(floor_divide(wall, kDayMs), unit) * kDayMs;
  };
  const int64_t from = start(time + span.offset);
  // One and a half periods on lies in the next, however long this one is.
  const int64_t to = start(from + length * 3 / 2);
  return {std::max(from - span.offset, span.from), std::min(to - span.offset, span.to),
          span.offset};
}

} // namespace rockchuck::summary
