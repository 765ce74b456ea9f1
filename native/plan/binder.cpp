#include "plan/binder.h"

#include "segment/record.h"

namespace rockchuck::plan {
namespace {

using segment::FieldKind;
using Kind = Query::Kind;

// Among default fields, this name stands for every text, keyword and number field.
constexpr std::string_view kEveryField = "*";

segment::Fields sorted_set(std::span<FieldId> fields) {
  std::ranges::sort(fields);
  return fields.first(fields.size() - std::ranges::unique(fields).size());
}

std::string describe(const Query& word) {
  const std::string place = word.offset ? " at offset " + std::to_string(*word.offset) : "";
  return "The word " + quote(word.text) + (word.is_prefix ? "*" : "") + place;
}

std::string_view advice_for(FieldKind kind) {
  switch (kind) {
  case FieldKind::number: return "Write a number, as in 100, >2.5 or 10..20.";
  case FieldKind::date:
    return "Write a date, as in 2024-03-05T14:30, 2023..2024, today or >now-15m (s, m, h, d, w).";
  case FieldKind::boolean: return "Write true or false.";
  default: return "It has nothing to search for: remove it.";
  }
}

} // namespace

const Node& Binder::bind(const Query& query, const DefaultFields& default_fields) {
  const Node* root = part(query, default_scope(default_fields));
  return root != nullptr ? *root : kNone;
}

const Node* Binder::part(const Query& query, const Scope& scope) {
  switch (query.kind) {
  case Kind::none:
    if (query.offset && is_negated_ && rules_.refuses_unreadable_words) {
      fail(Code::parse, "A negated part of the query has nothing to search for, so it would match "
                        "every document. Remove it.");
    }
    return &kNone;
  case Kind::all: return &kAll;
  case Kind::conjunction: return group(query, scope, Node::Kind::conjunction);
  case Kind::disjunction: return group(query, scope, Node::Kind::disjunction);
  case Kind::negation: {
    is_negated_ = !is_negated_;
    const Node* child = part(query.children[0], scope);
    is_negated_ = !is_negated_;
    return builder_.negate(child);
  }
  case Kind::label: return builder_.label(query.text);
  case Kind::word: return word(query, scope);
  case Kind::field: return field(query, scope);
  case Kind::present: return scope.named ? builder_.present(*scope.named) : &kAll;
  case Kind::range: return range(query, scope);
  case Kind::ids: return builder_.ids(query.ids);
  case Kind::keys: return builder_.keys(*query.keys);
  case Kind::defaults:
    for (const std::string_view name : query.names) {
      if (name != kEveryField && !find_field(name)) note_unknown_field(query, name);
    }
    return part(query.children[0], default_scope(query.names));
  case Kind::typed: {
    const Node* child = part(query.children[0], scope);
    return child != nullptr ? child : &kNone;
  }
  }
  return &kNone;
}

const Node* Binder::group(const Query& query, const Scope& scope, Node::Kind kind) {
  const std::span<const Node*> children = arena_.array<const Node*>(query.children.size());
  for (size_t i = 0; i < children.size(); ++i) children[i] = part(query.children[i], scope);
  return builder_.combine(kind, children);
}

const Node* Binder::field(const Query& query, const Scope& scope) {
  const std::optional<FieldId> id = find_field(query.text);
  if (!id) {
    const Node* object = query.children[0].kind == Kind::present ? any_inside(query.text) : nullptr;
    return object != nullptr ? object : unknown_field(query, scope);
  }
  Scope own{.text = {}, .values = {}, .named = id};
  (kind_of(*id) == FieldKind::text ? own.text : own.values) = arena_.copy<FieldId>({&*id, 1});
  return part(query.children[0], own);
}

const Node* Binder::any_inside(std::string_view object) {
  ArenaList<const Node*> present(arena_);
  for (size_t id = 0; id < catalog_.fields().size(); ++id) {
    const std::string_view name = catalog_.fields()[id].name;
    if (name.starts_with(object) && name.substr(object.size()).starts_with('.')) {
      present.push_back(builder_.present(static_cast<FieldId>(id)));
    }
  }
  return present.empty() ? nullptr : builder_.combine(Node::Kind::disjunction, present.view());
}

// People type colons that name no field, as in `14:45` or `Re:(draft)`, and those must still match.
const Node* Binder::unknown_field(const Query& query, const Scope& scope) {
  note_unknown_field(query, query.text);
  const Query& child = query.children[0];
  if (query.if_unknown == IfUnknown::nothing) return &kNone;
  if (query.if_unknown == IfUnknown::text) {
    const std::string text = std::string(query.text).append(":").append(child.text);
    return word({.kind = Kind::word,
                 .is_prefix = child.is_prefix || child.kind == Kind::present,
                 .is_droppable = child.is_droppable,
                 .is_strict = child.is_strict,
                 .is_unfinished = child.is_unfinished,
                 .offset = query.offset,
                 .text = arena_.copy(text)},
                scope);
  }
  const std::span<const Node*> both = arena_.array<const Node*>(2);
  const Node* name = word({.kind = Kind::word, .offset = query.offset, .text = query.text}, scope);
  both[0] = builder_.has_tokens(query.text) || name != &kNone ? name : nullptr;
  both[1] = part(child, scope);
  return builder_.combine(Node::Kind::conjunction, both);
}

const Node* Binder::word(const Query& query, const Scope& scope) {
  if (query.is_comparison && scope.named) check_comparison(query, *scope.named);
  const Node* tokens =
      scope.text.empty() ? nullptr : builder_.tokens(scope.text, query.text, query.is_prefix);
  if (scope.values.empty()) return tokens != nullptr ? tokens : unreadable(query, scope);
  ArenaList<const Node*> readings(arena_);
  if (tokens != nullptr) readings.push_back(tokens);
  for (const FieldId field : scope.values) {
    if (const Node* reading = value(query, field)) readings.push_back(reading);
  }
  if (readings.empty()) return unreadable(query, scope);
  return builder_.combine(Node::Kind::disjunction, readings.view());
}

const Node* Binder::value(const Query& word, FieldId field) {
  const FieldKind kind = kind_of(field);
  if (kind == FieldKind::keyword) return builder_.keyword(field, word.text, word.is_prefix);
  if (kind == FieldKind::boolean) {
    const bool is_boolean = (!word.is_prefix || word.is_unfinished) &&
                            (word.text == segment::kTrue || word.text == segment::kFalse);
    return is_boolean ? builder_.keyword(field, word.text, false) : nullptr;
  }
  const Bounds bounds = kind == FieldKind::number ? word.numbers : word.dates;
  return bounds.is_known() ? builder_.range(field, bounds) : nullptr;
}

const Node* Binder::unreadable(const Query& word, const Scope& scope) {
  // An index without a field for bare words may simply not have been given any documents yet.
  const bool is_refused =
      scope.named ? rules_.refuses_unreadable_words || (word.is_strict && !word.is_unfinished)
                  : rules_.refuses_unknown_fields;
  complain(word, is_refused, [&] {
    if (!scope.named)
      return describe(word) +
             " suits none of the default fields. Name its field, or check defaultFields.";
    const segment::Field& field = catalog_.fields()[*scope.named];
    return describe(word) + " cannot be read for the " + std::string(name_of(field.kind)) +
           " field " + quote(field.name) + ". " + std::string(advice_for(field.kind));
  });
  return word.is_droppable || (word.is_unfinished && scope.named) ? nullptr : &kNone;
}

// In a field that holds no numbers, `>=40` would silently be the word `40`.
void Binder::check_comparison(const Query& word, FieldId field) const {
  if (is_numeric(kind_of(field)) || field >= catalog_.fields().size()) return;
  complain(word, rules_.refuses_unreadable_words || word.is_strict, [&] {
    return describe(word) + " is a comparison, and the field " +
           quote(catalog_.fields()[field].name) + " is a " + std::string(name_of(kind_of(field))) +
           " field. To mean that very text, put it in quotes.";
  });
}

const Node* Binder::range(const Query& query, const Scope& scope) {
  if (!scope.named || *scope.named >= catalog_.fields().size()) return &kNone;
  const segment::Field& field = catalog_.fields()[*scope.named];
  if (const Node* node = is_numeric(field.kind) ? value(query, *scope.named) : nullptr) return node;
  fail(Code::mismatch,
       "The field " + quote(field.name) + " is a " + std::string(name_of(field.kind)) +
           " field. A range takes numbers for a number field, and Dates for a date field.");
}

std::optional<FieldId> Binder::find_field(std::string_view name) const {
  if (const std::optional<FieldId> id = catalog_.find(name)) return id;
  if (name == rules_.assumed_field) return static_cast<FieldId>(catalog_.fields().size());
  return std::nullopt;
}

FieldKind Binder::kind_of(FieldId field) const {
  return field < catalog_.fields().size() ? catalog_.fields()[field].kind : FieldKind::text;
}

Binder::Scope Binder::default_scope(const DefaultFields& names) {
  const bool has_every_field = names && std::ranges::count(*names, kEveryField) > 0;
  if (!names || has_every_field) {
    const bool is_assumed = rules_.assumed_field && !catalog_.find(*rules_.assumed_field);
    return {is_assumed ? segment::Fields(arena_.make<FieldId>(catalog_.fields().size()), 1)
                       : catalog_.text_fields(),
            has_every_field ? catalog_.keyword_and_number_fields() : segment::Fields()};
  }
  ArenaList<FieldId> text(arena_);
  ArenaList<FieldId> values(arena_);
  for (const std::string_view name : *names) {
    const std::optional<FieldId> id = find_field(name);
    if (id) (kind_of(*id) == FieldKind::text ? text : values).push_back(*id);
  }
  return {sorted_set(text.view()), sorted_set(values.view())};
}

void Binder::note_unknown_field(const Query& query, std::string_view name) const {
  complain(query, rules_.refuses_unknown_fields, [&] {
    return "The index has no field " + quote(name) +
           ". Check its spelling, or put text that has a colon in quotes.";
  });
}

void Binder::complain(const Query& query, bool is_refused, Callback<std::string()> message) const {
  if (is_refused) fail(Code::parse, message());
  if (rules_.warnings != nullptr) rules_.warnings->push_back({query.offset.value_or(0), message()});
}

} // namespace rockchuck::plan
