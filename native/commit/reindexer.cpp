#include "commit/reindexer.h"

#include "labels/lookup.h"
#include "segment/record.h"

namespace rockchuck::commit {
namespace {

using segment::FieldKind;
using segment::Marker;
using Kind = Value::Kind;

Value value_of_marker(const segment::Item& item) {
  Kind kind = item.is(Marker::null) ? Kind::null : Kind::undefined;
  if (item.opens()) kind = item.is(Marker::object) ? Kind::object : Kind::list;
  if (item.is(Marker::end)) kind = Kind::end;
  return {kind, text_of(item.payload)};
}

// An item as it was given.
Value value_of(const segment::Item& item, const segment::Catalog& catalog, std::string_view parent,
               Arena& arena) {
  if (!item.is_value()) return value_of_marker(item);
  const segment::Field& field = segment::field_of(item, catalog);
  const std::string_view path = field.name;
  const std::string_view name = path.substr(std::min(path.size(), parent.size()));
  if (item.is_number())
    return {field.kind == FieldKind::date ? Kind::date : Kind::number, name, path, item.number()};
  if (field.kind == FieldKind::boolean)
    return {Kind::boolean, name, path, text_of(item.payload) == segment::kTrue ? 1.0 : 0.0};
  ArenaList<std::string_view> strings(arena);
  item.for_each_string([&](std::string_view text) { strings.push_back(text); });
  return {item.is_list() ? Kind::strings : Kind::string, name, path, 0, strings.view()};
}

std::span<const Value> values_of(ByteReader record, const segment::Catalog& catalog, Arena& arena) {
  ArenaList<Value> values(arena);
  // For each object or list that is open, what the paths of its values have before their names.
  std::vector<std::string> open;
  while (!record.done()) {
    const segment::Item item = segment::read_item(record);
    if (item.tag == segment::Tag::key) continue;
    const std::string_view parent = open.empty() ? std::string_view() : open.back();
    values.push_back(value_of(item, catalog, parent, arena));
    if (item.opens()) {
      open.push_back(std::string(parent)
                         .append(text_of(item.payload))
                         .append(item.is(Marker::object) ? "." : ""));
    } else if (item.is(Marker::end) && !open.empty()) {
      open.pop_back();
    }
  }
  return values.view();
}

live::Rules rules_for(const storage::Manifest& manifest, std::optional<bool> fold_accents) {
  if (!manifest.rules.store_text) {
    fail(Code::mismatch, "reindex needs the documents' text, and this index was made with store: "
                         "false. Add them to a new index.");
  }
  return {true, fold_accents.value_or(manifest.rules.fold_accents)};
}

} // namespace

Reindexer::Reindexer(Writer::Session& session,
                     const std::optional<std::vector<std::string>>& keywords,
                     std::optional<bool> fold_accents)
    : session_(session), view_(session.view()), rules_(rules_for(view_.manifest(), fold_accents)),
      first_catalog_(view_.catalog().without_fields()),
      loader_(view_.store(), rules_, session.bulk_memory(), 1) {
  std::vector<std::string> names;
  for (const segment::Field& field : view_.catalog().fields()) {
    if (field.kind == FieldKind::keyword) names.push_back(field.name);
  }
  for (const std::string_view name :
       missing_keywords(first_catalog_, keywords ? *keywords : names)) {
    first_catalog_.define(name, FieldKind::keyword);
  }
  encoder_.start(first_catalog_);
}

ByteReader Reindexer::record_at(segment::Place place) {
  const segment::Segment& segment = view_.segments()[place.segment];
  return {segment.record(place.doc, view_.work().record), segment.path()};
}

size_t Reindexer::add_stored(size_t most) {
  const segment::SegmentList& segments = view_.segments();
  size_t found = 0;
  for (segment::Place& next = next_stored_; next.segment < segments.size();
       next = {next.segment + 1, 0}) {
    const labels::DocSet& deleted = view_.snapshot().labels().deleted(next.segment);
    for (; next.doc < segments[next.segment].docs(); ++next.doc) {
      if (found == most) return found;
      if (deleted.contains(next.doc)) continue;
      const Arena::Scope scope(view_.work().nodes);
      const ByteReader record = record_at(next);
      add(next, segment::key_of(record), values_of(record, view_.catalog(), view_.work().nodes));
      ++found;
    }
  }
  return found;
}

void Reindexer::add_mapped(Id id, std::span<const Value> fields) {
  const std::optional<segment::Place> place = view_.snapshot().locate(id);
  if (!place) fail(Code::misuse, "There is no document " + std::to_string(id) + " to reindex.");
  add(*place, segment::key_of(record_at(*place)), fields);
}

void Reindexer::add(segment::Place place, std::string_view key, std::span<const Value> fields) {
  const Id id = view_.segments().id_of(place);
  if (id <= std::exchange(last_id_, id))
    fail(Code::misuse, "Documents must be reindexed in order of id.");
  try {
    batch_.add_document(encoder_.encode({key, fields, {}}), weight_of_key(key));
  } catch (const Error& error) {
    throw Error(error.code(), "Document " + std::to_string(id) + ": " + error.what());
  }
  encoder_.keep_new_fields(catalog_ops_);
  batch_.kept_ids.push_back(id);

  // The labels go in the document's own batch, so that no segment has changes for another.
  const Id in_turn = ++added_;
  scratch_.clear();
  log::put_ids(scratch_, {&in_turn, 1});
  for (const std::string& label : labels::labels_of(view_.segments(), place))
    batch_.add_changes(label, scratch_.view(), 1, true);
  if (batch_.weight() >= kBulkBatchWeight || batch_.docs == live::kMaxDocs / 8) hand_over_batch();
}

void Reindexer::hand_over_batch() {
  if (batch_.docs > 0) loader_.add(std::exchange(batch_, {}), [this] { return catalog(); });
  batch_.ops.room(kBulkBatchWeight);
}

segment::Catalog Reindexer::catalog() const {
  segment::Catalog catalog = first_catalog_;
  catalog.apply_ops({catalog_ops_.view(), view_.store().path()});
  return catalog;
}

void Reindexer::commit() {
  storage::Totals totals = view_.totals();
  if (added_ != totals.documents) fail(Code::misuse, "Not every document has been reindexed.");
  hand_over_batch();
  ++totals.version;
  session_.replace_all(loader_.finish([this] { return catalog(); }), totals, catalog(), rules_);
}

} // namespace rockchuck::commit
