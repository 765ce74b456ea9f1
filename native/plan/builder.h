// Makes the nodes of a plan, and spells their terms as the segments do. A null node is a dropped
// word: its parent goes on as if it had not been typed.
#pragma once

#include <map>

#include "plan/node.h"
#include "plan/query.h"
#include "plan/workspace.h"

namespace rockchuck::plan {

inline constexpr Node kNone{Node::Kind::none};
inline constexpr Node kAll{Node::Kind::all};

// The key terms that a range covers are from the first up to the second.
std::pair<std::string_view, std::string_view> terms_of(const KeyRange& range, Workspace& work);

class Builder {
public:
  explicit Builder(Workspace& work) : work_(work) {}

  // `children` may be reordered, and must last as long as the plan.
  const Node* combine(Node::Kind kind, std::span<const Node*> children);
  const Node* negate(const Node* child);
  const Node* label(std::string_view name);
  // A word or phrase in any of the text fields. Null if the text has no tokens.
  const Node* tokens(segment::Fields fields, std::string_view text, bool is_prefix);
  const Node* keyword(FieldId field, std::string_view value, bool is_prefix);
  const Node* present(FieldId field);
  const Node* range(FieldId field, Bounds bounds);
  const Node* keys(const KeyRange& range);
  const Node* ids(std::span<const Id> ids) { return make({.kind = Node::Kind::ids, .ids = ids}); }

  bool has_tokens(std::string_view text) { return work_.analyzer.analyze(text).size() > 0; }

private:
  Node* make(const Node& node) { return work_.nodes.make<Node>(node); }
  const Node* term(Node::Target target, std::string_view text, segment::Fields fields);
  const Node* prefix(Node::Target target, std::string_view text, segment::Fields fields);
  const Node* phrase(const text::Tokens& tokens, segment::Fields fields, bool is_prefix);

  Workspace& work_;
  // Equal prefixes are one node, because each may stand for a great many terms. Most queries have
  // at most one, which then needs no allocation.
  Node* first_prefix_ = nullptr;
  std::multimap<std::string_view, Node*> later_prefixes_;
};

} // namespace rockchuck::plan
