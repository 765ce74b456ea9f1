// The index's fields and meta entries. Fields are only ever added, so an id keeps its meaning.
#pragma once

#include <optional>
#include <vector>

#include "base/hash.h"
#include "log/ops.h"

namespace rockchuck::segment {

enum class FieldKind : uint8_t { text = 0, number = 1, date = 2, keyword = 3 };

std::string_view name_of(FieldKind kind);

struct Field {
  std::string name;
  FieldKind kind;
};

class Catalog {
public:
  const std::vector<Field>& fields() const { return fields_; }
  std::span<const FieldId> text_fields() const { return text_fields_; }
  std::optional<FieldId> find(std::string_view name) const;
  FieldId define(std::string_view name, FieldKind kind);

  const std::string* meta(std::string_view name) const;
  size_t meta_bytes() const { return meta_bytes_; }

  // Notes are the log's field and meta operations. The manifest stores a catalog as notes too.
  void apply_notes(ByteReader notes);
  void put_notes(Buffer& out) const;

private:
  std::vector<Field> fields_;
  std::vector<FieldId> text_fields_;
  TextMap<FieldId> ids_;
  TextMap<std::string> meta_;
  size_t meta_bytes_ = 0;
};

void put_field_note(Buffer& out, std::string_view name, FieldKind kind);

} // namespace rockchuck::segment
