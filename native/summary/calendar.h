// The periods of a time zone's calendar.
//
// Only the wrapper knows time zones. It gives the zone's offsets for some stretches of time, and
// this notes the eras for which it needed others, so that the wrapper can ask again with those.
#pragma once

#include <set>
#include <span>

#include "summary/request.h"

namespace rockchuck::summary {

// Clocks are `offset` ahead of UTC from `from` up to `to`. All are milliseconds.
struct ZoneSpan {
  int64_t from;
  int64_t to;
  int64_t offset;
};

inline int64_t floor_divide(int64_t value, int64_t unit) {
  return value / unit - (value % unit < 0 ? 1 : 0);
}

class Calendar {
public:
  static constexpr int64_t kDayMs = 86'400'000;
  // Era n begins n times this after the epoch.
  static constexpr int64_t kEraMs = int64_t{1} << 35;

  // The spans are in order, and neighbours that touch have different offsets.
  explicit Calendar(std::span<const ZoneSpan> zone) : zone_(zone) {}

  // If there are any, what was worked out is not to be used.
  const std::set<int64_t>& missing_eras() const { return missing_; }

  // The first instant of the period that holds `time`. An hour that the clocks go through twice is
  // two periods, but a day or more is always one.
  int64_t start_of(int64_t time, Unit unit);
  // All the time around `time` that has the same period and the same offset.
  ZoneSpan around(int64_t time, Unit unit);

private:
  const ZoneSpan& span_at(int64_t time) {
    if (time < last_.from || time >= last_.to) [[unlikely]]
      last_ = find(time);
    return last_;
  }
  ZoneSpan find(int64_t time);

  std::span<const ZoneSpan> zone_;
  ZoneSpan last_{};
  std::set<int64_t> missing_;
};

// About how long a period is.
int64_t usual_length(Unit unit);

} // namespace rockchuck::summary
