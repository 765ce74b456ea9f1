#include "commit/record_encoder.h"

#include "segment/record.h"

namespace rockchuck::commit {

using segment::FieldKind;
using segment::Marker;
using Kind = Value::Kind;

void RecordEncoder::start(const segment::Catalog& committed) {
  constexpr size_t kKeptBytes = size_t{1} << 20;
  committed_ = &committed;
  if (!kept_.fields().empty()) kept_ = {};
  if (record_.capacity() > kKeptBytes) record_ = {};
}

const segment::Field* RecordEncoder::field(FieldId id) const {
  for (const segment::Catalog* catalog : {committed_, &kept_, &new_}) {
    if (id < catalog->fields().size()) return catalog->field(id);
    id -= catalog->fields().size();
  }
  return nullptr;
}

std::optional<RecordEncoder::Known> RecordEncoder::find(std::string_view name) const {
  size_t first = 0;
  for (const segment::Catalog* catalog : {committed_, &kept_, &new_}) {
    if (const auto id = catalog->find(name))
      return Known{static_cast<FieldId>(first + *id), catalog->fields()[*id].kind};
    first += catalog->fields().size();
  }
  return std::nullopt;
}

// A string is given as text: only the catalog knows which fields are keywords.
RecordEncoder::Known RecordEncoder::field_for(std::string_view name, FieldKind kind) {
  if (const std::optional<Known> known = find(name)) {
    if (kind == (known->kind == FieldKind::keyword ? FieldKind::text : known->kind)) return *known;
    fail(Code::mismatch, "The field " + quote(name) + " is a " + std::string(name_of(known->kind)) +
                             " field, and cannot take a " + std::string(name_of(kind)) +
                             " value. Convert the value, or use another field.");
  }
  segment::check_name("The field name", name);
  const size_t id = committed_->fields().size() + kept_.fields().size() + new_.fields().size();
  if (id >= limits::kFields)
    fail_limit("With the field " + quote(name) + ", the index", limits::kFields, "fields");
  new_.define(name, kind);
  return {static_cast<FieldId>(id), kind};
}

Bytes RecordEncoder::encode(const Entry& entry) {
  if (!new_.fields().empty()) new_ = {};
  record_.clear();
  if (!entry.key.empty()) {
    segment::put_item_head(record_, 0, segment::Tag::key);
    put_string(record_, entry.key);
  }
  size_t bytes = 0;
  for (const Value& value : entry.fields) {
    bytes += put_value(value);
    if (bytes > limits::kDocumentBytes) fail_limit("The document", limits::kDocumentBytes, "bytes");
  }
  return record_.view();
}

size_t RecordEncoder::put_value(const Value& value) {
  constexpr size_t kValueBytes = 8;
  const auto put_head = [&](FieldKind kind) {
    segment::put_item_head(record_, field_for(value.path, kind).id, segment::tag_of(kind, false));
  };
  const auto put_marker = [&](Marker marker) {
    segment::put_marker(record_, marker, value.name);
    return kValueBytes + value.name.size();
  };
  switch (value.kind) {
  case Kind::string:
  case Kind::strings: return put_strings(value);
  case Kind::number:
  case Kind::date:
    put_head(value.kind == Kind::number ? FieldKind::number : FieldKind::date);
    record_.append(object_bytes(value.number));
    return kValueBytes;
  case Kind::boolean:
    put_head(FieldKind::boolean);
    put_string(record_, value.number != 0 ? segment::kTrue : segment::kFalse);
    return kValueBytes;
  case Kind::object: return put_marker(Marker::object);
  case Kind::list: return put_marker(Marker::list);
  case Kind::null: return put_marker(Marker::null);
  case Kind::undefined: return put_marker(Marker::undefined);
  case Kind::end: segment::put_marker(record_, Marker::end, {});
  }
  return 0;
}

size_t RecordEncoder::put_strings(const Value& value) {
  // An empty list says nothing of its field's kind. In a text field it is text, and goes where the
  // text goes if that is not stored.
  if (value.strings.empty()) {
    const std::optional<Known> known = find(value.path);
    if (!known || known->kind != FieldKind::text) {
      return put_value({Kind::list, value.name}) + put_value({Kind::end});
    }
  }
  const Known known = field_for(value.path, FieldKind::text);
  segment::put_item_head(record_, known.id,
                         segment::tag_of(known.kind, value.kind == Kind::strings));
  size_t bytes = 0;
  size_t stored = 0;
  for (const std::string_view text : value.strings) {
    bytes += std::max<size_t>(text.size(), 1);
    stored += varint_size(text.size()) + text.size();
  }
  if (value.kind == Kind::strings) put_varint(record_, stored);
  for (const std::string_view text : value.strings) put_string(record_, text);
  return bytes;
}

void RecordEncoder::keep_new_fields(Buffer& ops) {
  if (new_.fields().empty()) return;
  new_.put_ops(ops);
  for (const segment::Field& field : new_.fields()) kept_.define(field.name, field.kind);
  new_ = {};
}

} // namespace rockchuck::commit
