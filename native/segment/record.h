// A document as the log and the segments store it: its key, if any, and then its fields as given.
//
// A record is a flat run of items. Each value is an item that names its field by number, however
// deeply it is nested, so indexing needs nothing else. Markers between them keep the shape.
#pragma once

#include "base/limits.h"
#include "segment/catalog.h"

namespace rockchuck::segment {

// An item is a varint of its field and this tag, and then its payload.
enum class Tag : uint8_t {
  text = 0, // a string
  number = 1,
  date = 2,    // both are eight bytes
  keyword = 3, // a string; for a boolean field, kFalse or kTrue
  texts = 4,   // a string that holds strings
  key = 5,     // a string, from key.h
  marker = 6,  // a Marker stands in the place of the field; a string, its name within an object
  keywords = 7
};

enum class Marker : uint8_t { object = 0, list = 1, end = 2, null = 3, undefined = 4 };

inline constexpr std::string_view kFalse = "false";
inline constexpr std::string_view kTrue = "true";

// Only a list of text or of keywords is one item.
inline Tag tag_of(FieldKind kind, bool is_list) {
  if (kind == FieldKind::boolean) return Tag::keyword;
  return static_cast<Tag>(static_cast<uint8_t>(kind) | (is_list ? 4 : 0));
}

struct Item {
  FieldId field;
  Tag tag;
  Bytes payload;
  std::string_view file;

  bool is_value() const { return tag != Tag::key && tag != Tag::marker; }
  bool is_text() const { return tag == Tag::text || tag == Tag::texts; }
  bool is_number() const { return tag == Tag::number || tag == Tag::date; }
  bool is_list() const { return tag == Tag::texts || tag == Tag::keywords; }
  bool is(Marker marker) const {
    return tag == Tag::marker && field == static_cast<FieldId>(marker);
  }
  bool opens() const { return is(Marker::object) || is(Marker::list); }
  double number() const { return load<double>(payload.data()); }

  template <class Visit> void for_each_string(Visit visit) const {
    if (!is_list()) return visit(text_of(payload));
    for (ByteReader strings(payload, file); !strings.done();) visit(strings.string());
  }
};

inline void put_item_head(Buffer& out, FieldId field, Tag tag) {
  put_varint(out, uint64_t{field} << 3 | static_cast<uint8_t>(tag));
}

inline void put_marker(Buffer& out, Marker marker, std::string_view name) {
  put_item_head(out, static_cast<FieldId>(marker), Tag::marker);
  put_string(out, name);
}

inline Item read_item(ByteReader& record) {
  const uint64_t head = record.varint_up_to(limits::kFields * 8 - 1);
  Item item{static_cast<FieldId>(head >> 3), static_cast<Tag>(head & 7), {}, record.file()};
  item.payload = record.take(item.is_number() ? sizeof(double) : record.varint());
  return item;
}

// Passes over all that an item which has just been read holds, if it opens an object or a list.
inline void skip_inside(const Item& item, ByteReader& record) {
  for (size_t depth = item.opens() ? 1 : 0; depth > 0;) {
    const Item inner = read_item(record);
    if (inner.opens()) ++depth;
    if (inner.is(Marker::end)) --depth;
  }
}

// `fields` is a Catalog, or anything else with its `field`.
template <class Fields> const Field& field_of(const Item& value, const Fields& fields) {
  const Field* field = fields.field(value.field);
  if (field == nullptr) fail_corrupt(value.file, "a document has a field that the index does not");
  return *field;
}

// The name of a value or a marker at the top of a document.
template <class Fields> std::string_view top_name_of(const Item& item, const Fields& fields) {
  return item.is_value() ? std::string_view(field_of(item, fields).name) : text_of(item.payload);
}

// What an index with `store: false` keeps of a document. The result is in `room`.
inline Bytes without_text(ByteReader record, Buffer& room) {
  room.clear();
  while (!record.done()) {
    const Bytes before = record.rest();
    if (!read_item(record).is_text()) room.append(record.taken_since(before));
  }
  return room.view();
}

// Empty if the document has none.
inline std::string_view key_of(ByteReader record) {
  if (record.done()) return {};
  const Item first = read_item(record);
  return first.tag == Tag::key ? text_of(first.payload) : std::string_view();
}

} // namespace rockchuck::segment
