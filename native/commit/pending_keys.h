// The keys that an open transaction has added, and the documents that they replaced.
//
// A transaction's queries see the index as it was found. Where that would silently miss what the
// transaction itself has written, the query is refused, and this class finds those cases.
#pragma once

#include <map>
#include <unordered_set>

#include "plan/query.h"

namespace rockchuck::commit {

class PendingKeys {
public:
  void clear();
  // `key` is empty if the document has none, and `replaced` is 0 if it replaces none.
  void record(std::string_view key, Id id, Id replaced);

  // The last document that was added under the key, or 0.
  Id id_of(std::string_view key) const;
  bool has_replaced_any() const { return !replaced_.empty(); }
  bool has_replaced(Id id);
  // Whether one of the query's key ranges covers a document that is alive, unless its other key
  // ranges rule that document out.
  bool is_covered_by(const plan::Query& query, Callback<bool(Id)> is_alive);

private:
  using Entry = TextMap<Id>::value_type;

  TextMap<Id> ids_;
  std::vector<Id> replaced_;

  // Most transactions never ask, so these two are brought up to date only when one does.
  std::unordered_set<Id> replaced_set_;
  std::map<std::string_view, const Entry*> in_order_;
  std::vector<const Entry*> not_yet_in_order_;
};

} // namespace rockchuck::commit
