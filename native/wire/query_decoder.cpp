#include "wire/query_decoder.h"

#include <cmath>

#include "base/limits.h"

namespace rockchuck::wire {
namespace {

using plan::Bounds;
using plan::kNone;
using plan::Scope;
using segment::FieldKind;
using Kind = plan::Node::Kind;

// One level as typed can take several nodes: a field, a negation, a group.
constexpr size_t kMaxDepth = 8 * limits::kNesting;

bool is_numeric(const Scope& scope) {
  return scope.kind == FieldKind::number || scope.kind == FieldKind::date;
}

Bounds read_bounds(Request& request) {
  return {request.number(), request.number()};
}

} // namespace

const plan::Node& QueryDecoder::decode(Request& request) {
  const plan::Node* root = node(request, {default_fields_}, 0);
  return root != nullptr ? *root : kNone;
}

std::string_view QueryDecoder::clause(std::string_view text) {
  if (skipping_) return text;
  if (++clauses_ > limits::kClauses) fail_limit("The query", limits::kClauses, "clauses");
  bytes_ += text.size();
  if (bytes_ > limits::kQueryBytes) fail_limit("The query", limits::kQueryBytes, "bytes");
  if (rules_.take_fingerprint) fingerprint_ = hash_text(fingerprint_, text);
  return text;
}

const plan::Node* QueryDecoder::node(Request& request, const Scope& scope, size_t depth) {
  if (++depth > kMaxDepth) fail_limit("The query's nesting", limits::kNesting, "levels");
  switch (request.choice<Node>()) {
  case Node::none: return &kNone;
  case Node::all: return &plan::kAll;
  case Node::conjunction: return group(request, scope, depth, Kind::conjunction);
  case Node::disjunction: return group(request, scope, depth, Kind::disjunction);
  case Node::negation:
    fingerprint_ = ~fingerprint_;
    return builder_.negate(node(request, scope, depth));
  case Node::label: return builder_.label(clause(request.string(arena_)));
  case Node::word: return word(request, scope);
  case Node::field: return field(request, scope, depth);
  case Node::present: clause({}); return builder_.present(scope);
  case Node::range: return range(request, scope);
  case Node::key: return keys(request);
  case Node::defaults: return node(request, default_scope(request), depth);
  case Node::typed: {
    const plan::Node* typed = node(request, scope, depth);
    return typed != nullptr ? typed : &kNone;
  }
  }
  fail_malformed();
}

const plan::Node* QueryDecoder::group(Request& request, const Scope& scope, size_t depth,
                                      Kind kind) {
  const size_t size = request.count();
  if (size > limits::kClauses) fail_limit("The query", limits::kClauses, "clauses");
  const std::span<const plan::Node*> children = arena_.array<const plan::Node*>(size);
  fingerprint_ += static_cast<uint8_t>(kind);
  for (const plan::Node*& child : children) child = node(request, scope, depth);
  return builder_.combine(kind, children);
}

const plan::Node* QueryDecoder::word(Request& request, const Scope& scope) {
  const auto flags = request.choice<uint8_t>();
  const std::string_view text = clause(request.string(arena_));
  Bounds as_number{NAN, NAN};
  Bounds as_date{NAN, NAN};
  if ((flags & WordFlags::numeric) != 0) {
    as_number = read_bounds(request);
    as_date = read_bounds(request);
  }
  const uint64_t offset = (flags & WordFlags::strict) != 0 ? request.natural() : 0;
  if (skipping_) return &kNone;
  if (is_numeric(scope) && (flags & (WordFlags::droppable | WordFlags::strict)) == 0) {
    return builder_.range(scope, scope.kind == FieldKind::number ? as_number : as_date);
  }
  const plan::Node* found =
      is_numeric(scope) ? nullptr : builder_.word(scope, text, (flags & WordFlags::prefix) != 0);
  if (found != nullptr) return found;
  if ((flags & WordFlags::strict) != 0) {
    fail(Code::parse, "The word " + quote(text) + " at offset " + std::to_string(offset) +
                          " has nothing to search for. Remove it.");
  }
  return (flags & WordFlags::droppable) != 0 ? nullptr : &kNone;
}

std::optional<Scope> QueryDecoder::scope_of(std::string_view name) {
  if (const std::optional<FieldId> id = catalog_.find(name)) {
    return Scope{arena_.copy<FieldId>({&*id, 1}), catalog_.fields()[*id].kind, true};
  }
  if (name == rules_.assumed_field) {
    const auto next = static_cast<FieldId>(catalog_.fields().size());
    return Scope{arena_.copy<FieldId>({&next, 1}), FieldKind::text, true};
  }
  if (rules_.refuse_unknown_fields && !skipping_) {
    fail(Code::parse, "The index has no field " + quote(name) +
                          ", so nothing was changed. Check its spelling, or put text that has a "
                          "colon in quotes.");
  }
  return std::nullopt;
}

void QueryDecoder::skip(Request& request, size_t depth) {
  const bool was_skipping = std::exchange(skipping_, true);
  node(request, {}, depth);
  skipping_ = was_skipping;
}

const plan::Node* QueryDecoder::field(Request& request, const Scope& scope, size_t depth) {
  const std::string_view name = request.string(arena_);
  const auto otherwise = request.choice<UnknownField>();
  if (const std::optional<Scope> own = scope_of(name)) {
    fingerprint_ += own->fields[0] + 1;
    const plan::Node* inside = node(request, *own, depth);
    if (otherwise == UnknownField::text) skip(request, depth);
    return inside;
  }
  if (otherwise != UnknownField::word) {
    skip(request, depth);
    return otherwise == UnknownField::text ? node(request, scope, depth) : &kNone;
  }
  const std::span<const plan::Node*> both = arena_.array<const plan::Node*>(2);
  both[0] = is_numeric(scope) ? &kNone : builder_.word(scope, name, false);
  both[1] = node(request, scope, depth);
  return builder_.combine(Kind::conjunction, both);
}

const plan::Node* QueryDecoder::range(Request& request, const Scope& scope) {
  clause({});
  const auto kind = request.choice<FieldKind>();
  const Bounds bounds = read_bounds(request);
  if (is_numeric(scope) && (kind == FieldKind::text || kind == scope.kind)) {
    return builder_.range(scope, bounds);
  }
  if (scope.fields.size() != 1 || scope.fields[0] >= catalog_.fields().size()) return &kNone;
  const segment::Field& field = catalog_.fields()[scope.fields[0]];
  fail(Code::mismatch,
       "The field " + quote(field.name) + " is a " + std::string(name_of(field.kind)) +
           " field. A range takes numbers for a number field, and Dates for a date field.");
}

const plan::Node* QueryDecoder::keys(Request& request) {
  const std::string_view prefix = clause(request.key(arena_).bytes);
  return builder_.keys({prefix, request.optional_key(arena_), request.optional_key(arena_)});
}

Scope QueryDecoder::default_scope(Request& request) {
  ArenaList<FieldId> fields(arena_);
  for (const std::string_view name : request.strings(arena_)) {
    const std::optional<Scope> own = scope_of(name);
    if (own && own->kind == FieldKind::text) fields.push_back(own->fields[0]);
  }
  std::ranges::sort(fields);
  return {fields.view().first(fields.size() - std::ranges::unique(fields).size())};
}

} // namespace rockchuck::wire
