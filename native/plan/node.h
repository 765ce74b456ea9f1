// A plan is a query whose words are analysed and whose fields are resolved. It lives in an arena,
// and is compiled into a matcher for each segment that is searched.
#pragma once

#include "segment/segment.h"

namespace rockchuck::plan {

struct Node {
  enum class Kind : uint8_t {
    none,
    all,
    conjunction, // of `children`, as are the next two
    disjunction,
    negation,
    term,       // `text` in any of `fields`
    term_range, // any term from `text` up to `to`, in any of `fields`
    phrase,     // `sequence` of `tokens`, and then any term of `ending`
    label,      // `text`
    ids,        // `ids`
    range       // of the column of `fields[0]`
  };

  // What the terms of a term, a term range or a phrase stand for.
  enum class Target : uint8_t { other, token, keyword };

  Kind kind;
  Target target = Target::other;
  // Stands in several places, so that it is worth compiling once.
  bool is_shared = false;
  std::span<const Node* const> children{};
  segment::Fields fields{};
  std::string_view text{};
  std::string_view to{};
  std::span<const std::string_view> tokens{}; // distinct
  std::span<const uint32_t> sequence{};
  const Node* ending = nullptr; // a term range
  std::span<const Id> ids{};
  uint64_t least = 0;
  uint64_t greatest = 0;
};

// Visits the words, phrases and keywords that a match is made of: those that are not negated.
template <class Visit>
void for_each_wanted(const Node& node, Visit visit, bool is_negated = false) {
  for (const Node* child : node.children) {
    for_each_wanted(*child, visit, is_negated != (node.kind == Node::Kind::negation));
  }
  if (!is_negated && node.target != Node::Target::other) visit(node);
}

} // namespace rockchuck::plan
