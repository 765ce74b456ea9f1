// The index's fields and meta entries. A field's id keeps its meaning until a reindex, which
// replaces the catalog and every segment together.
#pragma once

#include <optional>
#include <vector>

#include "base/hash.h"
#include "log/ops.h"

namespace rockchuck::segment {

enum class FieldKind : uint8_t { text = 0, number = 1, date = 2, keyword = 3, boolean = 4 };

// A date field of this name, which users cannot give and never see, holds the time at which a
// replicated log took each document. It orders the documents of different indexes.
inline constexpr std::string_view kLogTimeField = "";

std::string_view name_of(FieldKind kind);

inline bool is_numeric(FieldKind kind) {
  return kind == FieldKind::number || kind == FieldKind::date;
}

struct Field {
  std::string name;
  FieldKind kind;
};

class Catalog {
public:
  const std::vector<Field>& fields() const { return fields_; }
  const Field* field(FieldId id) const { return id < fields_.size() ? &fields_[id] : nullptr; }
  std::span<const FieldId> text_fields() const { return text_fields_; }
  std::span<const FieldId> keyword_and_number_fields() const { return keyword_and_number_fields_; }
  std::optional<FieldId> find(std::string_view name) const;
  FieldId define(std::string_view name, FieldKind kind);

  Catalog without_fields() const;
  const std::string* meta(std::string_view name) const;
  size_t meta_bytes() const { return meta_bytes_; }

  // These are the log's field and meta operations. The manifest stores a catalog in that form too.
  void apply_ops(ByteReader catalog_ops);
  void put_ops(Buffer& out) const;

private:
  std::vector<Field> fields_;
  std::vector<FieldId> text_fields_;
  std::vector<FieldId> keyword_and_number_fields_;
  TextMap<FieldId> ids_;
  TextMap<std::string> meta_;
  size_t meta_bytes_ = 0;
};

// LIMIT if the name of a field, a label or a meta entry is too long. `what` begins the message.
void check_name(std::string_view what, std::string_view name);

// Those of `names` that have yet to be defined, each once. MISMATCH if one is in use as another
// kind of field, and LIMIT if they do not fit.
std::vector<std::string_view> missing_keywords(const Catalog& catalog,
                                               std::span<const std::string> names);

void put_field_op(Buffer& out, std::string_view name, FieldKind kind);

} // namespace rockchuck::segment
