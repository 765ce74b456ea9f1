#include "base/deadline.h"

#include <cmath>

namespace rockchuck {

Deadline::Limit::Limit(double own) : milliseconds(own) {
  // Longer than any read, and short enough for nanoseconds.
  constexpr double kLongest = 1e12;
  if (!(own >= 0 && own < kLongest)) return;
  end = Clock::now() +
        std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double, std::milli>(own));
}

void Deadline::check_now() const {
  if (task_ != nullptr) task_->check();
  if (limit_.end && Clock::now() >= *limit_.end) {
    fail(Code::timeout, "The read was stopped after " +
                            std::to_string(std::llround(limit_.milliseconds)) +
                            " ms. Narrow the query, or raise timeoutMs.");
  }
}

} // namespace rockchuck
