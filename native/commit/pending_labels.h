// The label changes and deletions of an open transaction, so that its later writes build on them.
// Most transactions never look back, so the changes are only indexed when one does.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "base/hash.h"
#include "base/ids.h"

namespace rockchuck::commit {

class PendingLabels {
public:
  bool empty() const { return changes_.empty(); }
  void clear();
  void record(std::string_view label, std::span<const Id> ids, bool attached);
  // For a label that was just recorded, unless it merely came with a new document.
  void note_changed_in_place(std::string_view label);
  bool was_changed_in_place(std::string_view label) const;

  // Lets the calls below see all that is recorded so far.
  void index();
  // Empty if the transaction has not changed it.
  std::optional<bool> has(Id id, std::string_view label) const;
  // Brings a document's labels up to date. They are sorted, and stay so.
  void apply(Id id, std::vector<std::string>& labels) const;

private:
  struct Change {
    Id id;
    uint32_t label;
    bool attached;
  };

  TextMap<uint32_t> numbers_;
  std::vector<std::string_view> names_;
  std::vector<bool> changed_in_place_; // by label
  std::vector<Change> changes_;
  size_t indexed_ = 0;
  std::map<std::pair<Id, uint32_t>, bool> latest_;
};

} // namespace rockchuck::commit
