#include "search/empty_key_ranges.h"

#include <algorithm>
#include <utility>

namespace rockchuck::search {
namespace {

constexpr size_t kMostRuns = 256;

} // namespace

const EmptyKeyRanges::Range* EmptyKeyRanges::holding(std::string_view key) const {
  const auto range =
      std::ranges::partition_point(ranges_, [&](const Range& it) { return it.to <= key; });
  return range != ranges_.end() && range->from <= key ? &*range : nullptr;
}

void EmptyKeyRanges::add(std::string_view from, std::string_view to) {
  const auto first =
      std::ranges::partition_point(ranges_, [&](const Range& range) { return range.to < from; });
  const auto end =
      std::ranges::partition_point(ranges_, [&](const Range& range) { return range.from <= to; });
  if (first != end) {
    first->to.assign(std::max<std::string_view>(to, (end - 1)->to));
    if (from < first->from) first->from = from;
    ranges_.erase(first + 1, end);
    return;
  }
  const bool is_last = end == ranges_.end();
  ranges_.insert(first, {std::string(from), std::string(to)});
  if (ranges_.size() > kMostRuns) ranges_.erase(is_last ? ranges_.begin() : ranges_.end() - 1);
}

void EmptyKeyRanges::split_at(std::string_view key) {
  const Range* found = holding(key);
  if (found == nullptr) return;
  Range& range = ranges_[static_cast<size_t>(found - ranges_.data())];
  const std::string to = std::exchange(range.to, std::string(key));
  const std::string after = std::string(key) + '\0';
  if (after < to) add(after, to);
}

} // namespace rockchuck::search
