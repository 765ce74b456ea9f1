// The writes of a Transaction that choose their documents by a query.
#include "commit/transaction.h"
#include "search/walk.h"
#include "segment/terms.h"

namespace rockchuck::commit {
namespace {

using segment::kDeleted;

[[noreturn]] void fail_blind(const std::string& what) {
  fail(Code::misuse, "This query " + what +
                         ". A transaction's queries see the index as it was found, so put this "
                         "call first, or go by id with delete and addLabel.");
}

} // namespace

template <class Visit> void Transaction::for_each_match(const plan::Node& plan, Visit visit) {
  const bool has_changes = !labels_.empty();
  labels_.index();
  search::for_each_match(view().snapshot(), plan, [&](size_t segment, std::span<Doc> docs) {
    if (has_changes) {
      const codec::IdMap& ids = view().segments()[segment].ids();
      const auto is_deleted = [&](Doc doc) {
        return labels_.has(ids.id_of(doc), kDeleted).has_value();
      };
      docs = docs.first(docs.size() - std::ranges::remove_if(docs, is_deleted).size());
    }
    visit(segment, docs);
  });
}

// The plan of a query that chooses documents to change.
const plan::Node& Transaction::bind_targets(const plan::Query& query) {
  const plan::Node& plan =
      view().bind(query, {.refuses_unknown_fields = view().totals().documents > 0,
                          .refuses_unreadable_words = true});
  if (keys_.is_covered_by(query, [this](Id id) { return is_alive(id); })) {
    fail_blind("has a key range that covers a document which the transaction has added");
  }
  plan::for_each_leaf(query, [&](const plan::Query& leaf, bool is_negated) {
    const auto is_added = [&](Id id) { return id >= view().totals().next_id && is_alive(id); };
    if (!is_negated && std::ranges::any_of(leaf.ids, is_added))
      fail_blind("names the id of a document which the transaction has added");
  });
  if (!keys_.has_replaced_any()) return plan;
  search::for_each_match(view().snapshot(), plan, [&](size_t segment, std::span<const Doc> docs) {
    const codec::IdMap& ids = view().segments()[segment].ids();
    if (std::ranges::any_of(docs, [&](Doc doc) { return keys_.has_replaced(ids.id_of(doc)); })) {
      fail_blind("matches a document which the transaction has replaced");
    }
  });
  return plan;
}

uint64_t Transaction::remove_where(const plan::Query& query) {
  const plan::Node& plan = bind_targets(query);
  plan::for_each_leaf(query, [&](const plan::Query& leaf, bool /*is_negated*/) {
    if (leaf.kind == plan::Query::Kind::label && labels_.was_changed_in_place(leaf.text)) {
      fail_blind("names the label " + quote(leaf.text) + ", which the transaction has changed");
    }
  });
  const uint64_t before = totals_.documents;
  Array<Id> ids;
  for_each_match(plan, [&](size_t segment, std::span<const Doc> docs) {
    ids.clear();
    for (const Doc doc : docs) ids.push_back(view().segments()[segment].ids().id_of(doc));
    change(kDeleted, ids.view(), true);
  });
  return before - totals_.documents;
}

uint64_t Transaction::relabel(const plan::Query& query, std::span<const std::string_view> attach,
                              std::span<const std::string_view> detach) {
  check_labels(attach);
  check_labels(detach);
  const plan::Node& plan = bind_targets(query);
  std::map<std::string_view, bool> wanted;
  for (const std::string_view label : attach) wanted.emplace(label, true);
  for (const std::string_view label : detach) wanted.emplace(label, false);

  uint64_t count = 0;
  Array<Id> ids;
  std::vector<uint8_t> changed;
  for_each_match(plan, [&](size_t segment, std::span<const Doc> docs) {
    const codec::IdMap& map = view().segments()[segment].ids();
    changed.assign(docs.size(), 0);
    for (const auto& [label, attached] : wanted) {
      const labels::DocSet& members = view().snapshot().labels().decoded_members(segment, label);
      ids.clear();
      for (size_t i = 0; i < docs.size(); ++i) {
        const Id id = map.id_of(docs[i]);
        if (labels_.has(id, label).value_or(members.contains(docs[i])) == attached) continue;
        ids.push_back(id);
        changed[i] = 1;
      }
      set_label_in_place(label, ids.view(), attached);
    }
    count += static_cast<uint64_t>(std::ranges::count(changed, 1));
  });
  return count;
}

} // namespace rockchuck::commit
