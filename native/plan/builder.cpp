#include "plan/builder.h"

#include <unordered_map>

#include "segment/terms.h"

namespace rockchuck::plan {

using Kind = Node::Kind;
using Target = Node::Target;
using segment::Fields;
using segment::kNoField;
using segment::make_term;
using segment::Space;

std::pair<std::string_view, std::string_view> terms_of(const KeyRange& range, Workspace& work) {
  const auto term_of = [&](std::string_view key) {
    return work.nodes.copy(make_term(work.term, Space::key, key));
  };
  return {term_of(range.begin()), term_of(range.end())};
}

const Node* Builder::combine(Kind kind, std::span<const Node*> children) {
  if (children.empty()) return kind == Kind::conjunction ? &kAll : &kNone;
  children = children.first(children.size() - std::ranges::remove(children, nullptr).size());
  if (std::ranges::any_of(children, &Node::is_shared)) {
    std::ranges::sort(children);
    children = children.first(children.size() - std::ranges::unique(children).size());
  }
  if (children.size() <= 1) return children.empty() ? nullptr : children[0];
  return make({.kind = kind, .children = children});
}

const Node* Builder::negate(const Node* child) {
  if (child == nullptr) return nullptr;
  if (child->kind == Kind::negation) return child->children[0];
  return make({.kind = Kind::negation, .children = work_.nodes.copy<const Node*>({&child, 1})});
}

const Node* Builder::label(std::string_view name) {
  return name == segment::kDeleted ? &kNone : make({.kind = Kind::label, .text = name});
}

const Node* Builder::term(Target target, std::string_view text, Fields fields) {
  // Filled in place: copying a node that was just built stalls for a tenth of a simple count.
  Node* node = make({Kind::term});
  node->target = target;
  node->fields = fields;
  node->text = work_.nodes.copy(text);
  return node;
}

const Node* Builder::prefix(Target target, std::string_view text, Fields fields) {
  const auto reuse = [&](Node* node) {
    const bool same =
        node != nullptr && node->text == text && std::ranges::equal(node->fields, fields);
    if (same) node->is_shared = true;
    return same;
  };
  if (reuse(first_prefix_)) return first_prefix_;
  for (auto [at, end] = later_prefixes_.equal_range(text); at != end; ++at) {
    if (reuse(at->second)) return at->second;
  }
  const std::span<char> end = work_.nodes.array<char>(text.size() + 1);
  *std::ranges::copy(text, end.begin()).out = segment::kAfterText;
  const std::string_view to(end.data(), end.size());
  Node* node = make({.kind = Kind::term_range,
                     .target = target,
                     .fields = fields,
                     .text = to.substr(0, text.size()),
                     .to = to});
  if (first_prefix_ == nullptr) return first_prefix_ = node;
  return later_prefixes_.emplace(node->text, node)->second;
}

const Node* Builder::phrase(const text::Tokens& tokens, Fields fields, bool is_prefix) {
  // Up to this many tokens, repeats are found by looking through the others.
  constexpr size_t kShort = 16;
  const size_t size = tokens.size() - (is_prefix ? 1 : 0);
  const std::span<uint32_t> sequence = work_.nodes.array<uint32_t>(size);
  const std::span<std::string_view> distinct = work_.nodes.array<std::string_view>(size);
  std::unordered_map<std::string_view, uint32_t> seen;
  uint32_t count = 0;
  for (size_t i = 0; i < size; ++i) {
    sequence[i] = size > kShort
                      ? seen.emplace(tokens[i], count).first->second
                      : static_cast<uint32_t>(std::ranges::find(distinct.first(count), tokens[i]) -
                                              distinct.begin());
    if (sequence[i] == count) distinct[count++] = work_.nodes.copy(tokens[i]);
  }
  Node* node = make({.kind = Kind::phrase,
                     .target = Target::token,
                     .fields = fields,
                     .tokens = distinct.first(count),
                     .sequence = sequence});
  if (is_prefix) node->ending = prefix(Target::token, tokens[size], fields);
  return node;
}

const Node* Builder::tokens(Fields fields, std::string_view text, bool is_prefix) {
  const text::Tokens found = work_.analyzer.analyze(text);
  if (found.size() == 0) return nullptr;
  if (found.size() > 1) return phrase(found, fields, is_prefix);
  return is_prefix ? prefix(Target::token, found[0], fields)
                   : term(Target::token, found[0], fields);
}

const Node* Builder::keyword(FieldId field, std::string_view value, bool is_prefix) {
  const std::string_view text = make_term(work_.term, Space::keyword, field, value);
  return is_prefix ? prefix(Target::keyword, text, kNoField)
                   : term(Target::keyword, text, kNoField);
}

const Node* Builder::present(FieldId field) {
  return term(Target::other, make_term(work_.term, Space::present, field), kNoField);
}

const Node* Builder::range(FieldId field, Bounds bounds) {
  if (!(bounds.from < bounds.to)) return &kNone;
  return make({.kind = Kind::range,
               .fields = work_.nodes.copy<FieldId>({&field, 1}),
               .least = codec::ordered_bits(bounds.from),
               .greatest = codec::ordered_bits(bounds.to) - 1});
}

const Node* Builder::keys(const KeyRange& range) {
  if (range.from || range.to) {
    const auto [from, to] = terms_of(range, work_);
    return make({.kind = Kind::term_range, .fields = kNoField, .text = from, .to = to});
  }
  const std::span<const Node*> either = work_.nodes.array<const Node*>(2);
  either[0] = term(Target::other, make_term(work_.term, Space::branch, range.prefix), kNoField);
  either[1] = term(Target::other, make_term(work_.term, Space::key, range.prefix), kNoField);
  return combine(Kind::disjunction, either);
}

} // namespace rockchuck::plan
