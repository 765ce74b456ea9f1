#include "commit/transaction.h"

#include "commit/record_patch.h"
#include "labels/lookup.h"
#include "search/keys.h"
#include "segment/record.h"
#include "segment/terms.h"

namespace rockchuck::commit {
namespace {

using log::OpKind;
using segment::check_name;
using segment::kDeleted;

} // namespace

void Transaction::check_labels(std::span<const std::string_view> labels) {
  for (const std::string_view label : labels) {
    if (label == kDeleted) fail(Code::misuse, "A label must not be empty.");
    check_name("The label", label);
  }
}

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
  if (patched_.capacity() > kKeptBytes) patched_ = {};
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
  if (!bulk_)
    bulk_.emplace(view().store(), view().manifest().rules, session_->bulk_memory(),
                  view().totals().next_id);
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
  batch_.add_changes(label, scratch_.view(), ids.size(), attached);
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
  return view().manifest().rules.store_text ? record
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
  return add_record(record, replaced, entry.labels);
}

// For a record of the encoder's last fields. Without `labels` it takes those of `replaced`.
Id Transaction::add_record(Bytes record, Id replaced,
                           std::optional<std::span<const std::string_view>> labels) {
  std::vector<std::string> inherited;
  if (replaced != 0 && !labels) inherited = labels_of(replaced);
  scratch_.clear();
  encoder_.keep_new_fields(scratch_);
  if (!scratch_.empty()) add_catalog_ops(scratch_.view());

  const std::string_view key = segment::key_of({record, view().store().path()});
  const uint64_t key_weight = weight_of_key(key);
  make_room(record.size() + key_weight, 1);
  record_offsets_.push_back(static_cast<uint32_t>(batch_.ops.size()));
  batch_.add_document(record, key_weight);
  ++totals_.documents;
  const Id id = totals_.next_id++;

  keys_.record(key, id, replaced);
  if (replaced != 0) change(kDeleted, {&replaced, 1}, true);
  for (const std::string& label : inherited) change(label, {&id, 1}, true);
  for (const std::string_view label : labels.value_or(std::span<const std::string_view>()))
    change(label, {&id, 1}, true);
  return id;
}

Id Transaction::update(Id id, std::span<const Value> fields,
                       std::span<const std::string_view> attach,
                       std::span<const std::string_view> detach) {
  check_labels(attach);
  check_labels(detach);
  if (!fields.empty() && !view().manifest().rules.store_text) {
    fail(Code::mismatch, "update needs the document's text to change its fields, and this index "
                         "was made with store: false. Add the whole document again.");
  }
  check_alive(id);
  if (!fields.empty()) {
    const ByteReader patch(encoder_.encode({{}, fields, {}}), view().store().path());
    const ByteReader old = record_of(id);
    apply_patch(old, patch, encoder_, patched_);
    if (!std::ranges::equal(patched_, old.rest()))
      id = add_record(patched_.view(), id, std::nullopt);
  }
  for (const std::string_view label : detach) set_label(id, label, false);
  for (const std::string_view label : attach) set_label(id, label, true);
  return id;
}

void Transaction::check_alive(Id id) {
  if (is_alive(id)) return;
  if (id == 0)
    fail(Code::not_found, "There is no document with that id or key. It may have been deleted.");
  fail(Code::not_found, "There is no document " + std::to_string(id) +
                            ". It may have been deleted, or replaced under its key.");
}

bool Transaction::remove(Id id) {
  if (!is_alive(id)) return false;
  change(kDeleted, {&id, 1}, true);
  return true;
}

void Transaction::set_label_in_place(std::string_view label, std::span<const Id> ids,
                                     bool attached) {
  change(label, ids, attached);
  if (!ids.empty()) labels_.note_changed_in_place(label);
}

void Transaction::set_label(Id id, std::string_view label, bool attached) {
  check_labels({&label, 1});
  check_alive(id);
  std::optional<bool> has = labels_.has(id, label);
  if (!has) {
    const auto place = view().snapshot().locate(id);
    has = place &&
          view().snapshot().labels().decoded_members(place->segment, label).contains(place->doc);
  }
  if (*has != attached) set_label_in_place(label, {&id, 1}, attached);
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
