// A query as the wrapper sent it: a plain tree in an arena, which knows nothing of any index. The
// Binder gives it its meaning.
#pragma once

#include <cmath>
#include <optional>
#include <span>
#include <string_view>

#include "base/callback.h"
#include "segment/catalog.h"

namespace rockchuck::plan {

// `from` <= x < `to`. The default stands for a word that is no number, or no date.
struct Bounds {
  double from = NAN;
  double to = NAN;

  bool is_known() const { return !std::isnan(from); }
};

// Encoded keys that begin with `prefix`, and whose rest is from `from` up to `to`.
struct KeyRange {
  std::string_view prefix;
  std::optional<std::string_view> from;
  std::optional<std::string_view> to;

  // The least key in the range, and the least key above it.
  std::string begin() const;
  std::string end() const;
};

// What `name:...` means when the index has no such field.
enum class IfUnknown : uint8_t {
  nothing, // it was built, and matches nothing
  text,    // `name:word` is one word, colon and all
  word     // `name:(...)` is the word `name`, and the group
};

struct Query {
  enum class Kind : uint8_t {
    none,
    all,
    conjunction, // of `children`, as are the next two
    disjunction,
    negation,
    label,    // `text`
    word,     // `text`: a word, a phrase or a value, depending on the field
    field,    // the child, in the field named `text`
    present,  // the enclosing field has a value
    range,    // `numbers` or `dates` of the enclosing field, whichever is known
    keys,     // `keys`
    ids,      // `ids`, ascending
    defaults, // the child, with `names` as its default fields
    typed     // the child, which matches nothing if all its words are dropped
  };

  Kind kind = Kind::none;
  bool is_prefix = false;
  // Typed punctuation. Where it is no value, the query goes on as if it had not been typed.
  bool is_droppable = false;
  // Parsed strictly: a word that does not suit its field is an error, even in a read.
  bool is_strict = false;
  // Typed with `<`, `>` or `..` around a number or a date.
  bool is_comparison = false;
  // The user is still typing it. Where it is not yet a value, it is dropped.
  bool is_unfinished = false;
  IfUnknown if_unknown = IfUnknown::nothing;
  // Where it stands in the typed text, unless it was built.
  std::optional<uint32_t> offset{};
  std::string_view text{};
  std::span<const Query> children{};
  Bounds numbers{};
  Bounds dates{};
  std::span<const std::string_view> names{};
  const KeyRange* keys = nullptr;
  std::span<const Id> ids{};
};

// Visits every part that has no children, and says whether it stands under an odd number of
// negations.
void for_each_leaf(const Query& query, Callback<void(const Query& leaf, bool is_negated)> visit,
                   bool is_negated = false);

// Tells queries apart, whatever the index holds. The bounds of built ranges are left out, because
// they often follow the clock from one page to the next.
uint64_t fingerprint(const Query& query, uint64_t seed);

} // namespace rockchuck::plan
