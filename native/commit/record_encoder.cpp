#include "commit/record_encoder.h"

#include "segment/record.h"

namespace rockchuck::commit {

using segment::check_name;
using segment::FieldKind;

void RecordEncoder::start(const segment::Catalog& committed) {
  constexpr size_t kKeptBytes = size_t{1} << 20;
  committed_ = &committed;
  if (!added_.fields().empty()) added_ = {};
  if (record_.capacity() > kKeptBytes) record_ = {};
}

std::optional<RecordEncoder::Known> RecordEncoder::find(std::string_view name) const {
  if (const auto id = committed_->find(name)) return Known{*id, committed_->fields()[*id].kind};
  const auto id = added_.find(name);
  if (!id) return std::nullopt;
  return Known{static_cast<FieldId>(committed_->fields().size() + *id), added_.fields()[*id].kind};
}

const segment::Field* RecordEncoder::field(FieldId id) const {
  const size_t committed = committed_->fields().size();
  return id < committed ? committed_->field(id)
                        : added_.field(static_cast<FieldId>(id - committed));
}

void RecordEncoder::check(const Entry& entry) {
  size_t fields = committed_->fields().size() + added_.fields().size();
  size_t bytes = 0;
  known_.clear();
  for (const FieldValue& value : entry.fields) {
    for (const std::string_view text : value.strings) bytes += std::max<size_t>(text.size(), 1);
    const std::optional<Known> known = known_.emplace_back(find(value.name));
    if (!known) {
      check_name("The field name", value.name);
      if (++fields > limits::kFields) {
        fail_limit("With the field " + quote(value.name) + ", the index", limits::kFields,
                   "fields");
      }
    } else if (value.kind != (known->kind == FieldKind::keyword ? FieldKind::text : known->kind)) {
      fail(Code::mismatch, "The field " + quote(value.name) + " is a " +
                               std::string(name_of(known->kind)) + " field, and cannot take a " +
                               std::string(name_of(value.kind)) +
                               " value. Convert the value, or use another field.");
    }
  }
  if (bytes > limits::kDocumentBytes) fail_limit("The document", limits::kDocumentBytes, "bytes");
}

Bytes RecordEncoder::encode(const Entry& entry, Buffer& catalog_ops) {
  record_.clear();
  if (!entry.key.empty()) {
    segment::put_item_head(record_, 0, segment::Tag::key);
    put_string(record_, entry.key);
  }
  for (size_t i = 0; i < entry.fields.size(); ++i) {
    const FieldValue& value = entry.fields[i];
    if (!known_[i]) {
      added_.define(value.name, value.kind);
      segment::put_field_op(catalog_ops, value.name, value.kind);
      known_[i] = find(value.name);
    }
    segment::put_item_head(record_, known_[i]->id, segment::tag_of(known_[i]->kind, value.is_list));
    if (value.kind != FieldKind::text) record_.append(object_bytes(value.number));
    if (value.is_list) {
      size_t size = 0;
      for (const std::string_view text : value.strings)
        size += varint_size(text.size()) + text.size();
      put_varint(record_, size);
    }
    for (const std::string_view text : value.strings) put_string(record_, text);
  }
  return record_.view();
}

} // namespace rockchuck::commit
