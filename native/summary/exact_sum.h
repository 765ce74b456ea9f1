// A sum of doubles that is rounded only once, so that it does not depend on their order, nor on how
// they are spread over segments. It is Shewchuk's method: the sum so far is kept as parts that do
// not overlap, smallest first.
#pragma once

#include <cmath>
#include <vector>

namespace rockchuck::summary {

class ExactSum {
public:
  void add(double value) {
    size_t kept = 0;
    for (const double part : parts_) {
      const auto [high, low] = two_sum(value, part);
      // A sum that overflows stays infinite.
      if (low != 0 && std::isfinite(high)) parts_[kept++] = low;
      value = high;
    }
    parts_.resize(kept + 1);
    parts_[kept] = value;
  }

  double total() const {
    double high = 0;
    for (size_t left = parts_.size(); left > 0;) {
      const Split sum = two_sum(high, parts_[--left]);
      high = sum.high;
      if (sum.low == 0 || !std::isfinite(high)) continue;
      // At exactly half a unit, the parts that are left decide which way to round.
      const bool leans_on = left > 0 && (sum.low < 0) == (parts_[left - 1] < 0);
      const double further = high + 2 * sum.low;
      return leans_on && further - high == 2 * sum.low ? further : high;
    }
    return high;
  }

private:
  struct Split {
    double high; // the rounded sum
    double low;  // what the rounding lost
  };

  static Split two_sum(double a, double b) {
    const double high = a + b;
    const double from_b = high - a;
    return {high, (a - (high - from_b)) + (b - from_b)};
  }

  std::vector<double> parts_;
};

} // namespace rockchuck::summary
