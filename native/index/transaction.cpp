#include "index/transaction.h"

#include "search/keys.h"
#include "segment/terms.h"

namespace rockchuck::index {
namespace {

using log::OpKind;
using segment::kDeleted;

// What a change takes in a live segment, against a byte or so in the log.
constexpr uint64_t kChangeWeight = 16;

void check_labels(std::span<const std::string_view> labels) {
  for (const std::string_view label : labels) {
    if (label == kDeleted) fail(Code::misuse, "A label must not be empty.");
    check_name("The label", label);
  }
}

} // namespace

void Transaction::begin() {
  if (!view_.is_loaded()) view_.refresh();
  totals_ = view_.totals();
  meta_bytes_ = view_.catalog().meta_bytes();
  encoder_.start(view_.catalog());
}

uint64_t Transaction::finish() {
  if (failure_) std::rethrow_exception(failure_);
  follows_large_ = is_large();
  if (bulk_) {
    hand_to_bulk_loader();
    ++totals_.version;
    writer_.commit_segments(bulk_->finish([this] { return catalog(); }), totals_, catalog());
  } else if (!batch_.ops.empty()) {
    ++totals_.version;
    writer_.stage(batch_);
  }
  return totals_.version;
}

void Transaction::clear() {
  constexpr size_t kKeptBytes = size_t{2} << 20;
  bulk_.reset();
  failure_ = nullptr;
  record_bytes_ = 0;
  batch_.ops.clear();
  batch_ = {batch_.ops.capacity() > kKeptBytes ? Buffer() : std::move(batch_.ops)};
  notes_.clear();
  labels_.clear();
  if (!meta_sizes_.empty()) meta_sizes_ = TextMap<size_t>();
  if (!keys_.empty()) keys_ = TextMap<Id>();
}

segment::Catalog Transaction::catalog() const {
  segment::Catalog catalog = view_.catalog();
  catalog.apply_notes({notes_.view(), view_.store().path()});
  return catalog;
}

void Transaction::hand_to_bulk_loader() {
  if (!bulk_) bulk_.emplace(view_.store(), writer_.spare_memory(), view_.totals().next_id);
  if (!batch_.ops.empty()) bulk_->add(std::exchange(batch_, {}), [this] { return catalog(); });
}

// From this much on, inverting beside the caller saves more than a swap of the manifest costs.
bool Transaction::is_large() const {
  return totals_.next_id - view_.totals().next_id >= live::kMaxDocs / 4 ||
         record_bytes_ >= kMaxWeight / 4;
}

// One operation that is heavier than a batch makes one of its own.
void Transaction::make_room(uint64_t weight, Doc docs) {
  constexpr uint64_t kFraming = 16;
  // Small enough to be in the cache still when it is inverted.
  constexpr uint64_t kBulkBatchWeight = uint64_t{128} << 10;
  ++effects_;
  const bool is_full = batch_.weight() + weight + kFraming >
                       (bulk_ || follows_large_ ? kBulkBatchWeight : kMaxWeight);
  record_bytes_ += docs > 0 ? weight : 0;
  if (is_full || (docs > 0 && !bulk_ && is_large())) {
    hand_to_bulk_loader();
    batch_.ops.room(kBulkBatchWeight);
  }
}

void Transaction::add_notes(Bytes notes) {
  make_room(notes.size(), 0);
  batch_.ops.append(notes);
  notes_.append(notes);
}

void Transaction::change(std::string_view label, std::span<const Id> ids, bool attached) {
  if (ids.empty()) return;
  scratch_.clear();
  log::put_ids(scratch_, ids);
  make_room(label.size() + scratch_.size() + kChangeWeight * ids.size(), 0);
  log::put_op(batch_.ops, {attached ? OpKind::attach : OpKind::detach, label, scratch_.view()});
  batch_.extra_weight += kChangeWeight * ids.size();
  labels_.record(label, ids, attached);
  if (label == kDeleted) totals_.documents -= ids.size();
}

bool Transaction::is_alive(Id id) {
  labels_.index();
  if (id >= totals_.next_id || labels_.has(id, kDeleted)) return false;
  return id >= view_.totals().next_id || view_.segments().locate(id);
}

Id Transaction::id_of_key(std::string_view key) {
  const auto own = keys_.find(key);
  const Id id = own != keys_.end() ? own->second : search::id_of_key(view_.search(), key);
  return id != 0 && is_alive(id) ? id : 0;
}

std::vector<std::string> Transaction::labels_of(Id id) {
  std::vector<std::string> labels;
  if (const auto place = view_.segments().locate(id)) labels = view_.segments().labels_of(*place);
  labels_.apply(id, labels);
  return labels;
}

Id Transaction::add(const Entry& entry, bool if_absent) {
  encoder_.check(entry);
  if (entry.labels) check_labels(*entry.labels);
  const Id replaced = entry.key.empty() ? 0 : id_of_key(entry.key);
  if (replaced != 0 && if_absent) return replaced;
  std::vector<std::string> inherited;
  if (replaced != 0 && !entry.labels) inherited = labels_of(replaced);

  scratch_.clear();
  const Bytes record = encoder_.encode(entry, scratch_);
  if (!scratch_.empty()) add_notes(scratch_.view());
  const uint64_t branch_weight = entry.key.size() * entry.key_parts / 2;
  make_room(record.size() + branch_weight, 1);
  log::put_op(batch_.ops, {OpKind::document, {}, record});
  batch_.extra_weight += branch_weight;
  ++batch_.docs;
  ++totals_.documents;
  const Id id = totals_.next_id++;

  if (!entry.key.empty()) keys_.insert_or_assign(std::string(entry.key), id);
  if (replaced != 0) change(kDeleted, {&replaced, 1}, true);
  for (const std::string& label : inherited) change(label, {&id, 1}, true);
  if (entry.labels) {
    for (const std::string_view label : *entry.labels) change(label, {&id, 1}, true);
  }
  return id;
}

bool Transaction::remove(Id id) {
  if (!is_alive(id)) return false;
  change(kDeleted, {&id, 1}, true);
  return true;
}

template <class Visit> void Transaction::for_each_match(const plan::Node& plan, Visit visit) {
  const bool has_changes = !labels_.empty();
  labels_.index();
  view_.search().for_each_match(plan, [&](size_t segment, std::span<Doc> docs) {
    if (has_changes) {
      const codec::IdMap& ids = view_.segments()[segment].ids();
      const auto is_deleted = [&](Doc doc) {
        return labels_.has(ids.id_of(doc), kDeleted).has_value();
      };
      docs = docs.first(docs.size() - std::ranges::remove_if(docs, is_deleted).size());
    }
    visit(segment, docs);
  });
}

uint64_t Transaction::remove_where(const plan::Node& plan) {
  const uint64_t before = totals_.documents;
  Array<Id> ids;
  for_each_match(plan, [&](size_t segment, std::span<const Doc> docs) {
    ids.clear();
    for (const Doc doc : docs) ids.push_back(view_.segments()[segment].ids().id_of(doc));
    change(kDeleted, ids.view(), true);
  });
  return before - totals_.documents;
}

void Transaction::set_label(Id id, std::string_view label, bool attached) {
  check_labels({&label, 1});
  if (!is_alive(id)) {
    fail(Code::not_found, "There is no document " + std::to_string(id) +
                              ". It may have been deleted, or replaced under its key.");
  }
  std::optional<bool> has = labels_.has(id, label);
  if (!has) {
    const auto place = view_.segments().locate(id);
    has = place && view_.segments().current_members(place->segment, label).contains(place->doc);
  }
  if (*has != attached) change(label, {&id, 1}, attached);
}

uint64_t Transaction::relabel(const plan::Node& plan, std::span<const std::string_view> attach,
                              std::span<const std::string_view> detach) {
  check_labels(attach);
  check_labels(detach);
  std::map<std::string_view, bool> wanted;
  for (const std::string_view label : attach) wanted.emplace(label, true);
  for (const std::string_view label : detach) wanted.emplace(label, false);

  uint64_t count = 0;
  Array<Id> ids;
  std::vector<uint8_t> changed;
  for_each_match(plan, [&](size_t segment, std::span<const Doc> docs) {
    const codec::IdMap& map = view_.segments()[segment].ids();
    changed.assign(docs.size(), 0);
    for (const auto& [label, attached] : wanted) {
      const labels::DocSet& members = view_.segments().current_members(segment, label);
      ids.clear();
      for (size_t i = 0; i < docs.size(); ++i) {
        const Id id = map.id_of(docs[i]);
        if (labels_.has(id, label).value_or(members.contains(docs[i])) == attached) continue;
        ids.push_back(id);
        changed[i] = 1;
      }
      change(label, ids.view(), attached);
    }
    count += static_cast<uint64_t>(std::ranges::count(changed, 1));
  });
  return count;
}

void Transaction::set_meta(std::string_view name, std::string_view text) {
  check_name("The meta name", name);
  const auto own = meta_sizes_.find(name);
  const std::string* committed = view_.catalog().meta(name);
  size_t bytes = meta_bytes_ + text.size();
  if (own != meta_sizes_.end()) {
    bytes -= own->second;
  } else {
    bytes = committed != nullptr ? bytes - committed->size() : bytes + name.size();
  }
  if (bytes > limits::kMetaBytes) fail_limit("All meta text together", limits::kMetaBytes, "bytes");
  scratch_.clear();
  log::put_op(scratch_, {OpKind::meta, name, bytes_of(text)});
  add_notes(scratch_.view());
  meta_bytes_ = bytes;
  meta_sizes_.insert_or_assign(std::string(name), text.size());
}

} // namespace rockchuck::index
