// A document as the log and the segments store it: its key, if any, and then its fields as given.
#pragma once

#include "base/limits.h"
#include "segment/catalog.h"

namespace rockchuck::segment {

// An item is a varint of its field and this tag, and then its payload.
enum class Tag : uint8_t {
  text = 0, // a string
  number = 1,
  date = 2, // both are eight bytes
  keyword = 3,
  texts = 4, // a string that holds strings
  key = 5,   // a string, from key.h
  keywords = 7
};

inline Tag tag_of(FieldKind kind, bool is_list) {
  return static_cast<Tag>(static_cast<uint8_t>(kind) | (is_list ? 4 : 0));
}

struct Item {
  FieldId field;
  Tag tag;
  Bytes payload;
  std::string_view file;

  bool is_text() const { return tag == Tag::text || tag == Tag::texts; }
  bool is_number() const { return tag == Tag::number || tag == Tag::date; }
  bool is_list() const { return tag == Tag::texts || tag == Tag::keywords; }
  double number() const { return load<double>(payload.data()); }

  template <class Visit> void for_each_string(Visit visit) const {
    if (!is_list()) return visit(text_of(payload));
    for (ByteReader strings(payload, file); !strings.done();) visit(strings.string());
  }
};

inline void put_item_head(Buffer& out, FieldId field, Tag tag) {
  put_varint(out, uint64_t{field} << 3 | static_cast<uint8_t>(tag));
}

inline Item read_item(ByteReader& record) {
  const uint64_t head = record.varint_up_to(limits::kFields * 8 - 1);
  Item item{static_cast<FieldId>(head >> 3), static_cast<Tag>(head & 7), {}, record.file()};
  item.payload = record.take(item.is_number() ? sizeof(double) : record.varint());
  return item;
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
