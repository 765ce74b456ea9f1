// How many of the matches have each label.
#pragma once

#include "search/walk.h"

namespace rockchuck::search {

struct LabelCounts {
  // In order of label. None is zero.
  std::vector<std::pair<std::string, uint64_t>> counts;

  // A label may stand several times in `other`.
  void merge(LabelCounts other);
};

// Of the labels that begin with `prefix`, which padding follows.
LabelCounts count_labels(Snapshot& snapshot, const plan::Node& plan, std::string_view prefix = {});

} // namespace rockchuck::search
