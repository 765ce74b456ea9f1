// Binds a query to the fields of one state of the index. This is the one place that decides what a
// query means: where a bare word is looked for, how a word reads in each kind of field, and what
// becomes of an unknown field or an unreadable value. Matching and highlighting read the result.
#pragma once

#include "plan/builder.h"

namespace rockchuck::plan {

// A part of a query that cannot match as it was probably meant to.
struct Warning {
  uint32_t offset;
  std::string message;
};

class Binder {
public:
  // For bare words. Without any they are looked for in every text field.
  using DefaultFields = std::optional<std::span<const std::string_view>>;

  struct Rules {
    // A part that cannot match matches everything once it is negated. So a query that chooses
    // documents to change refuses both of these with PARSE.
    bool refuses_unknown_fields = false;
    bool refuses_unreadable_words = false;
    // If the index lacks this field, it counts as a text field, numbered after the last.
    std::optional<std::string_view> assumed_field{};
    // Gets what is not refused.
    std::vector<Warning>* warnings = nullptr;
  };

  Binder(const segment::Catalog& catalog, Workspace& work, const Rules& rules)
      : catalog_(catalog), arena_(work.nodes), builder_(work), rules_(rules) {}

  // The plan is made in the workspace's `nodes`, and refers to the query's text.
  const Node& bind(const Query& query, const DefaultFields& default_fields);

private:
  // The fields in which a word is looked for.
  struct Scope {
    segment::Fields text;   // by its tokens
    segment::Fields values; // as a whole value
    std::optional<FieldId> named{};
  };

  // Null stands for a part that is dropped.
  const Node* part(const Query& query, const Scope& scope);
  const Node* group(const Query& query, const Scope& scope, Node::Kind kind);
  const Node* field(const Query& query, const Scope& scope);
  // For `user:*`, where there is only `user.name`. Null if no field lies inside the object.
  const Node* any_inside(std::string_view object);
  const Node* unknown_field(const Query& query, const Scope& scope);
  const Node* word(const Query& query, const Scope& scope);
  const Node* range(const Query& query, const Scope& scope);
  // Null if the word is no value of that field.
  const Node* value(const Query& word, FieldId field);
  const Node* unreadable(const Query& word, const Scope& scope);

  std::optional<FieldId> find_field(std::string_view name) const;
  segment::FieldKind kind_of(FieldId field) const;
  Scope default_scope(const DefaultFields& names);
  void check_comparison(const Query& word, FieldId field) const;
  void note_unknown_field(const Query& query, std::string_view name) const;
  void complain(const Query& query, bool is_refused, Callback<std::string()> message) const;

  const segment::Catalog& catalog_;
  Arena& arena_;
  Builder builder_;
  const Rules& rules_;
  bool is_negated_ = false;
};

} // namespace rockchuck::plan
