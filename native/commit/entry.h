// A document on its way in.
#pragma once

#include "segment/catalog.h"

namespace rockchuck::commit {

// A document's fields are a flat run of these. What an object or a list holds follows it, up to an
// `end`.
struct Value {
  enum class Kind : uint8_t {
    string,
    strings,
    number,
    date,
    boolean,
    object,
    list,
    end,
    null,
    undefined
  };

  Kind kind;
  std::string_view name{}; // within its object
  std::string_view path{}; // the names that lead to it, joined by dots: its field
  double number = 0;
  std::span<const std::string_view> strings{};
};

struct Entry {
  std::string_view key; // encoded; empty for none
  std::span<const Value> fields;
  std::optional<std::span<const std::string_view>> labels;
};

} // namespace rockchuck::commit
