// The number of matches, or of their groups.
#pragma once

#include "search/walk.h"

namespace rockchuck::search {

class CountCollector final : public Collector {
public:
  uint64_t total() const { return total_; }

  bool begin_segment(size_t /*segment*/, match::Matcher& matcher) override {
    if (matcher.estimate().exact) total_ += matcher.estimate().most;
    return !matcher.estimate().exact;
  }
  void collect(match::Matches& matches) override { total_ += matches.count(); }

private:
  uint64_t total_ = 0;
};

uint64_t count(Snapshot& snapshot, const plan::Node& plan);

// Documents are grouped by their first value in the keyword field. One without stands alone.
uint64_t count_groups(Snapshot& snapshot, const plan::Node& plan, FieldId field);

} // namespace rockchuck::search
