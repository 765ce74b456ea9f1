// What a caller asks of `aggregate`, and what it gets.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "segment/catalog.h"

namespace rockchuck::summary {

enum class Unit : uint8_t { width, second, minute, hour, day, week, month, year };

struct Request {
  enum class Kind : uint8_t { top, histogram, stats, percentiles, distinct };

  Kind kind;
  std::string_view field{};
  size_t limit = 0;        // of top
  Unit unit = Unit::width; // of a histogram
  double width = 0;
  std::vector<double> at{}; // of percentiles
  // Within each bucket of a top or a histogram.
  std::vector<Request> each{};
};

struct Date {
  double epoch_ms;
};

// `monostate` is for the least, say, of no values.
using Value = std::variant<std::monostate, double, Date, bool, std::string>;

struct Result;

struct Bucket {
  Value value;
  uint64_t count;
  std::vector<Result> each;
};

// A top or a histogram has buckets. Stats have the values count, min, max, sum and mean;
// percentiles one for each that was asked for; and a distinct count just that.
struct Result {
  std::vector<Bucket> buckets{};
  std::vector<Value> values{};
};

} // namespace rockchuck::summary
