// Ranges of a segment's keys that were found to be empty or all deleted. Deletion is for ever,
// so later scans jump over them: a queue finds its head at the same cost however many have gone
// before.
#pragma once

#include <string>
#include <vector>

#include "base/ids.h"

namespace rockchuck::search {

class EmptyKeyRanges {
public:
  // Every key from `from` up to `to` is deleted.
  struct Range {
    std::string from;
    std::string to;
  };

  bool empty() const { return ranges_.empty(); }
  const Range* holding(std::string_view key) const;
  void add(std::string_view from, std::string_view to);
  // For a key that a live segment has gained since.
  void split_at(std::string_view key);
  void clear() { ranges_.clear(); }

  // The documents whose keys the ranges take into account.
  Doc docs_seen = 0;

private:
  std::vector<Range> ranges_; // in order, and apart
};

} // namespace rockchuck::search
