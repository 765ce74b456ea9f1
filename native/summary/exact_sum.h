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
    if (std::abs(value) < kHuge) [[likely]]
      return add_to(parts_, value);
    add_to(huge_parts_, value / kScale);
  }

  double total() const {
    if (huge_parts_.empty()) return rounded(parts_);
    std::vector<double> parts = parts_;
    const double huge = rounded(huge_parts_) * kScale;
    if (!std::isfinite(huge)) return huge;
    for (const double part : huge_parts_) add_to(parts, part * kScale);
    return rounded(parts);
  }

private:
  // Values from here on are summed apart and scaled down, so that only the total can overflow.
  static constexpr double kHuge = 0x1p900;
  static constexpr double kScale = 0x1p128;

  static void add_to(std::vector<double>& parts, double value) {
    size_t kept = 0;
    for (const double part : parts) {
      const auto [high, low] = two_sum(value, part);
      // A sum that overflows stays infinite.
      if (low != 0 && std::isfinite(high)) parts[kept++] = low;
      value = high;
    }
    parts.resize(kept + 1);
    parts[kept] = value;
  }

  static double rounded(const std::vector<double>& parts) {
    double high = 0;
    for (size_t left = parts.size(); left > 0;) {
      const Split sum = two_sum(high, parts[--left]);
      high = sum.high;
      if (sum.low == 0 || !std::isfinite(high)) continue;
      // At exactly half a unit, the parts that are left decide which way to round.
      const bool leans_on = left > 0 && (sum.low < 0) == (parts[left - 1] < 0);
      const double further = high + 2 * sum.low;
      return leans_on && further - high == 2 * sum.low ? further : high;
    }
    return high;
  }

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
  std::vector<double> huge_parts_;
};

} // namespace rockchuck::summary
