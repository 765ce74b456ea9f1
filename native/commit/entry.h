// A document on its way in.
#pragma once

#include "segment/catalog.h"

namespace rockchuck::commit {

struct FieldValue {
  std::string_view name;
  segment::FieldKind kind; // never keyword: only the catalog knows which strings are
  bool is_list;
  double number;
  std::span<const std::string_view> strings;
};

struct Entry {
  std::string_view key; // encoded; empty for none
  size_t key_parts;
  std::span<const FieldValue> fields;
  std::optional<std::span<const std::string_view>> labels;
};

} // namespace rockchuck::commit
