#include "commit/pending_keys.h"

namespace rockchuck::commit {
namespace {

using plan::Query;
using Kind = Query::Kind;

// Three-valued logic, in which AND is the least of its operands and OR the greatest.
enum class Verdict : uint8_t { no, maybe, yes };

// Whether a document matches, as far as its key can tell.
Verdict judge_by_key(const Query& query, std::string_view key) {
  if (query.kind == Kind::keys) {
    return query.keys->begin() <= key && key < query.keys->end() ? Verdict::yes : Verdict::no;
  }
  if (query.children.empty()) return Verdict::maybe;
  Verdict verdict = judge_by_key(query.children[0], key);
  for (const Query& child : query.children.subspan(1)) {
    const Verdict own = judge_by_key(child, key);
    verdict = query.kind == Kind::conjunction ? std::min(verdict, own) : std::max(verdict, own);
  }
  if (query.kind != Kind::negation || verdict == Verdict::maybe) return verdict;
  return verdict == Verdict::yes ? Verdict::no : Verdict::yes;
}

} // namespace

void PendingKeys::clear() {
  if (!ids_.empty() || !replaced_.empty()) *this = {};
}

void PendingKeys::record(std::string_view key, Id id, Id replaced) {
  if (!key.empty())
    not_yet_in_order_.push_back(&*ids_.insert_or_assign(std::string(key), id).first);
  if (replaced != 0) replaced_.push_back(replaced);
}

Id PendingKeys::id_of(std::string_view key) const {
  const auto found = ids_.find(key);
  return found == ids_.end() ? 0 : found->second;
}

bool PendingKeys::has_replaced(Id id) {
  // No document is replaced twice, so the set's size says how far it has got.
  replaced_set_.insert(replaced_.begin() + std::ssize(replaced_set_), replaced_.end());
  return replaced_set_.contains(id);
}

bool PendingKeys::is_covered_by(const Query& query, Callback<bool(Id)> is_alive) {
  if (ids_.empty()) return false;
  std::vector<std::pair<std::string, std::string>> wanted;
  std::vector<std::string> edges;
  plan::for_each_leaf(query, [&](const Query& leaf, bool is_negated) {
    if (leaf.kind != Kind::keys) return;
    if (!is_negated) wanted.emplace_back(leaf.keys->begin(), leaf.keys->end());
    edges.insert(edges.end(), {leaf.keys->begin(), leaf.keys->end()});
  });
  if (wanted.empty()) return false;
  std::ranges::sort(edges);
  for (const Entry* entry : not_yet_in_order_) in_order_.emplace(entry->first, entry);
  not_yet_in_order_.clear();

  for (const auto& [begin, end] : wanted) {
    for (auto at = in_order_.lower_bound(begin); at != in_order_.end() && at->first < end;) {
      if (!is_alive(at->second->second)) {
        at = in_order_.erase(at);
      } else if (judge_by_key(query, at->first) == Verdict::no) {
        // All keys up to the next edge have the same verdict.
        at = in_order_.lower_bound(*std::ranges::upper_bound(edges, at->first));
      } else {
        return true;
      }
    }
  }
  return false;
}

} // namespace rockchuck::commit
