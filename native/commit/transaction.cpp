#include "commit/transaction.h"

#include "labels/lookup.h"
#include "search/keys.h"
#include "search/walk.h"
#include "segment/record.h"
#include "segment/terms.h"

namespace rockchuck::commit {
namespace {

using log::OpKind;
using segment::check_name;
using segment::kDeleted;

// A label change takes this many bytes in a live segment, though only a byte or so in the log.
constexpr uint64_t kChangeWeight = 16;

void check_labels(std::span<const std::string_view> labels) {
  for (const std::string_view label : labels) {
    if (label == kDeleted) fail(Code::misuse, "A label must not be empty.");
    check_name("The label", label);
  }
}

[[noreturn]] void fail_blind(const std::string& what) {
  fail(Code::misuse, "This query " + what +
                         ". A transaction's queries see the index as it was found, so put this "
                         "call first, or go by id.");
}

} // namespace

void Transaction::begin(Writer::Session& session) {
  session_ = &session;
  if (!view().is_loaded()) view().refresh();
  totals_ = view().totals();
  meta_bytes_ = view().catalog().meta_bytes();
  encoder_.start(view().catalog());
}

uint64_t Transaction::finish() {
  if (failure_) std::rethrow_exception(failure_);
  if (bulk_) {
    hand_to_bulk_loader();
    ++totals_.version;
    session_->commit_segments(bulk_->finish([this] { return catalog(); }), totals_, catalog());
  } else if (!batch_.ops.empty()) {
    ++totals_.version;
    session_->stage(batch_);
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
  catalog_ops_.clear();
  labels_.clear();
  record_offsets_.clear();
  if (!meta_.empty()) meta_ = TextMap<std::string>();
  keys_.clear();
}

segment::Catalog Transaction::catalog() const {
  segment::Catalog catalog = view().catalog();
  catalog.apply_ops({catalog_ops_.view(), view().store().path()});
  return catalog;
}

void Transaction::hand_to_bulk_loader() {
  if (!bulk_) bulk_.emplace(view().store(), session_->bulk_memory(), view().totals().next_id);
  if (!batch_.ops.empty()) bulk_->add(std::exchange(batch_, {}), [this] { return catalog(); });
  record_offsets_.clear();
}

// From this size on, inverting on other threads saves more time than a manifest swap costs.
bool Transaction::is_large() const {
  return totals_.next_id - view().totals().next_id >= live::kMaxDocs / 4 ||
         record_bytes_ >= kMaxWeight / 4;
}

// Sends the batch to the bulk loader if the next operation does not fit, or the commit has become
// large. An operation that is heavier than a whole batch gets a batch of its own.
void Transaction::make_room(uint64_t weight, Doc docs) {
  constexpr uint64_t kFraming = 16;
  // A bulk batch is small enough to be still in the processor's cache when it is inverted.
  constexpr uint64_t kBulkBatchWeight = uint64_t{128} << 10;
  ++effects_;
  const bool is_full =
      batch_.weight() + weight + kFraming > (bulk_ ? kBulkBatchWeight : kMaxWeight);
  record_bytes_ += docs > 0 ? weight : 0;
  if (is_full || (docs > 0 && !bulk_ && is_large())) {
    hand_to_bulk_loader();
    batch_.ops.room(kBulkBatchWeight);
  }
}

void Transaction::add_catalog_ops(Bytes catalog_ops) {
  make_room(catalog_ops.size(), 0);
  batch_.ops.append(catalog_ops);
  catalog_ops_.append(catalog_ops);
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
  return id >= view().totals().next_id || view().snapshot().locate(id);
}

Id Transaction::id_of_key(std::string_view key) {
  const Id own = keys_.id_of(key);
  const Id id = own != 0 ? own : search::id_of_key(view().snapshot(), key);
  return id != 0 && is_alive(id) ? id : 0;
}

std::vector<std::string> Transaction::labels_of(Id id) {
  std::vector<std::string> names;
  if (const auto place = view().snapshot().locate(id))
    names = labels::labels_of(view().segments(), *place);
  labels_.apply(id, names);
  return names;
}

ByteReader Transaction::record_of(Id id) {
  Buffer& room = view().work().record;
  if (const auto place = view().snapshot().locate(id)) {
    const segment::Segment& segment = view().segments()[place->segment];
    return {segment.record(place->doc, room), segment.path()};
  }
  const std::string& path = view().store().path();
  const Id first_in_batch = totals_.next_id - batch_.docs;
  if (id < first_in_batch) {
    // A failure of the loader's threads must fail the commit, even if the caller catches it here.
    Bytes record;
    attempt([&] {
      ++effects_;
      record = bulk_->record_of(id, room);
    });
    return {record, path};
  }
  ByteReader ops(batch_.ops.view().subspan(record_offsets_[id - first_in_batch]), path);
  const ByteReader record(log::read_op(ops).value, path);
  return view().store().rules().store_text ? record
                                           : ByteReader(segment::without_text(record, room), path);
}

const std::string* Transaction::meta(std::string_view name) const {
  const auto own = meta_.find(name);
  return own != meta_.end() ? &own->second : view().catalog().meta(name);
}

Id Transaction::add(const Entry& entry, bool if_absent) {
  const Bytes record = encoder_.encode(entry);
  if (entry.labels) check_labels(*entry.labels);
  const Id replaced = entry.key.empty() ? 0 : id_of_key(entry.key);
  if (replaced != 0 && if_absent) return replaced;
  std::vector<std::string> inherited;
  if (replaced != 0 && !entry.labels) inherited = labels_of(replaced);

  scratch_.clear();
  encoder_.keep_new_fields(scratch_);
  if (!scratch_.empty()) add_catalog_ops(scratch_.view());
  // Each proper prefix of the key is indexed too.
  const uint64_t branch_weight = entry.key.size() * entry.key_parts / 2;
  make_room(record.size() + branch_weight, 1);
  record_offsets_.push_back(static_cast<uint32_t>(batch_.ops.size()));
  log::put_op(batch_.ops, {OpKind::document, {}, record});
  batch_.extra_weight += branch_weight;
  ++batch_.docs;
  ++totals_.documents;
  const Id id = totals_.next_id++;

  if (!entry.key.empty()) keys_.record(entry.key, id, replaced);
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
  if (!keys_.has_replaced_any()) return plan;
  search::for_each_match(view().snapshot(), plan, [&](size_t segment, std::span<const Doc> docs) {
    const codec::IdMap& ids = view().segments()[segment].ids();
    if (std::ranges::any_of(docs, [&](Doc doc) { return keys_.has_replaced(ids.id_of(doc)); })) {
      fail_blind("matches a document which the transaction has replaced");
    }
  });
  return plan;
}

void Transaction::set_label_in_place(std::string_view label, std::span<const Id> ids,
                                     bool attached) {
  change(label, ids, attached);
  if (!ids.empty()) labels_.note_changed_in_place(label);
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

void Transaction::set_label(Id id, std::string_view label, bool attached) {
  check_labels({&label, 1});
  if (!is_alive(id)) {
    fail(Code::not_found, "There is no document " + std::to_string(id) +
                              ". It may have been deleted, or replaced under its key.");
  }
  std::optional<bool> has = labels_.has(id, label);
  if (!has) {
    const auto place = view().snapshot().locate(id);
    has = place &&
          view().snapshot().labels().decoded_members(place->segment, label).contains(place->doc);
  }
  if (*has != attached) set_label_in_place(label, {&id, 1}, attached);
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

void Transaction::define_keywords(std::span<const std::string> names) {
  scratch_.clear();
  for (const std::string_view name : missing_keywords(view().catalog(), names)) {
    segment::put_field_op(scratch_, name, segment::FieldKind::keyword);
  }
  add_catalog_ops(scratch_.view());
}

void Transaction::set_meta(std::string_view name, std::string_view text) {
  check_name("The meta name", name);
  const std::string* before = meta(name);
  const size_t bytes =
      text.size() + (before != nullptr ? meta_bytes_ - before->size() : meta_bytes_ + name.size());
  if (bytes > limits::kMetaBytes) fail_limit("All meta text together", limits::kMetaBytes, "bytes");
  scratch_.clear();
  log::put_op(scratch_, {OpKind::meta, name, bytes_of(text)});
  add_catalog_ops(scratch_.view());
  meta_bytes_ = bytes;
  meta_.insert_or_assign(std::string(name), text);
}

} // namespace rockchuck::commit
