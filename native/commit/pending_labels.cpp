#include "commit/pending_labels.h"

namespace rockchuck::commit {

void PendingLabels::clear() {
  // A few names and their room are kept, for small commits tend to repeat them.
  constexpr size_t kKept = 256;
  if (names_.size() > kKept || changes_.size() > kKept) *this = {};
  changes_.clear();
  changed_in_place_.clear();
  latest_.clear();
  indexed_ = 0;
}

void PendingLabels::record(std::string_view label, std::span<const Id> ids, bool attached) {
  auto known = numbers_.find(label);
  if (known == numbers_.end()) {
    known = numbers_.emplace(label, names_.size()).first;
    names_.emplace_back(known->first);
  }
  for (const Id id : ids) changes_.push_back({id, known->second, attached});
}

void PendingLabels::note_changed_in_place(std::string_view label) {
  changed_in_place_.resize(names_.size());
  changed_in_place_[numbers_.find(label)->second] = true;
}

bool PendingLabels::was_changed_in_place(std::string_view label) const {
  const auto known = numbers_.find(label);
  return known != numbers_.end() && known->second < changed_in_place_.size() &&
         changed_in_place_[known->second];
}

void PendingLabels::index() {
  for (; indexed_ < changes_.size(); ++indexed_) {
    const Change& change = changes_[indexed_];
    latest_.insert_or_assign(latest_.end(), {change.id, change.label}, change.attached);
  }
}

std::optional<bool> PendingLabels::has(Id id, std::string_view label) const {
  if (latest_.empty()) return std::nullopt;
  const auto known = numbers_.find(label);
  const auto found = known == numbers_.end() ? latest_.end() : latest_.find({id, known->second});
  return found == latest_.end() ? std::nullopt : std::optional(found->second);
}

void PendingLabels::apply(Id id, std::vector<std::string>& labels) const {
  std::erase_if(labels, [&](const std::string& label) { return has(id, label).has_value(); });
  for (auto at = latest_.lower_bound({id, 0}); at != latest_.end() && at->first.first == id; ++at) {
    if (at->second) labels.emplace_back(names_[at->first.second]);
  }
  std::ranges::sort(labels);
}

} // namespace rockchuck::commit
