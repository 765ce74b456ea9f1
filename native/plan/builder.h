// Makes the nodes of a plan. A null node is a dropped word: its parent goes on as if it had not
// been typed.
#pragma once

#include <map>

#include "plan/node.h"
#include "plan/workspace.h"
#include "segment/catalog.h"

namespace rockchuck::plan {

inline constexpr Node kNone{Node::Kind::none};
inline constexpr Node kAll{Node::Kind::all};

// Where words are looked for: one named field, or the default text fields.
struct Scope {
  segment::Fields fields;
  segment::FieldKind kind = segment::FieldKind::text;
  bool is_named = false;
};

// `from` <= x < `to`. Nothing is within NaN.
struct Bounds {
  double from;
  double to;
};

// Encoded keys that begin with `prefix`, and whose rest is from `from` up to `to`.
struct KeyRange {
  std::string_view prefix;
  std::optional<std::string_view> from;
  std::optional<std::string_view> to;

  // The key terms that it covers are from the first up to the second.
  std::pair<std::string_view, std::string_view> terms(Workspace& work) const;
};

class Builder {
public:
  explicit Builder(Workspace& work) : work_(work) {}

  // `children` may be reordered, and must last as long as the plan.
  const Node* combine(Node::Kind kind, std::span<const Node*> children);
  const Node* negate(const Node* child);
  const Node* label(std::string_view name);
  // Null if the text has no tokens. The scope is text or keyword.
  const Node* word(const Scope& scope, std::string_view text, bool is_prefix);
  const Node* present(const Scope& scope);
  const Node* range(const Scope& scope, Bounds bounds);
  const Node* keys(const KeyRange& range);

private:
  Node* make(const Node& node) { return work_.nodes.make<Node>(node); }
  const Node* term(std::string_view text, segment::Fields fields);
  const Node* prefix(std::string_view text, segment::Fields fields);
  const Node* phrase(const text::Tokens& tokens, segment::Fields fields, bool is_prefix);

  Workspace& work_;
  // Equal prefixes are one node, for each may stand for a great many terms.
  Node* first_prefix_ = nullptr;
  std::multimap<std::string_view, Node*> later_prefixes_;
};

} // namespace rockchuck::plan
