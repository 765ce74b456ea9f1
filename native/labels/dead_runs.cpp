#include "labels/dead_runs.h"

#include <algorithm>
#include <utility>

namespace rockchuck::labels {
namespace {

constexpr size_t kMostRuns = 256;

} // namespace

const DeadRuns::Run* DeadRuns::holding(std::string_view key) const {
  const auto run = std::ranges::partition_point(runs_, [&](const Run& it) { return it.to <= key; });
  return run != runs_.end() && run->from <= key ? &*run : nullptr;
}

void DeadRuns::add(std::string_view from, std::string_view to) {
  const auto first =
      std::ranges::partition_point(runs_, [&](const Run& run) { return run.to < from; });
  const auto end =
      std::ranges::partition_point(runs_, [&](const Run& run) { return run.from <= to; });
  if (first != end) {
    first->to.assign(std::max<std::string_view>(to, (end - 1)->to));
    if (from < first->from) first->from = from;
    runs_.erase(first + 1, end);
    return;
  }
  const bool is_last = end == runs_.end();
  runs_.insert(first, {std::string(from), std::string(to)});
  if (runs_.size() > kMostRuns) runs_.erase(is_last ? runs_.begin() : runs_.end() - 1);
}

void DeadRuns::split_at(std::string_view key) {
  const Run* found = holding(key);
  if (found == nullptr) return;
  Run& run = runs_[static_cast<size_t>(found - runs_.data())];
  const std::string to = std::exchange(run.to, std::string(key));
  const std::string after = std::string(key) + '\0';
  if (after < to) add(after, to);
}

} // namespace rockchuck::labels
