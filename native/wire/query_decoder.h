// Reads a query from a request and plans it against the fields of one state.
#pragma once

#include "plan/builder.h"
#include "wire/request.h"

namespace rockchuck::wire {

class QueryDecoder {
public:
  struct Rules {
    // Naming a field that the index lacks is a PARSE error.
    bool refuse_unknown_fields = false;
    // Counts as a text field, numbered after the last, if the index lacks it.
    std::optional<std::string_view> assumed_field{};
    bool take_fingerprint = false;
  };

  QueryDecoder(const segment::Catalog& catalog, segment::Fields default_fields,
               plan::Workspace& work, const Rules& rules)
      : catalog_(catalog), default_fields_(default_fields), arena_(work.nodes), builder_(work),
        rules_(rules) {}

  // The plan is in the workspace's `nodes`.
  const plan::Node& decode(Request& request);
  // Of the query's words, labels and keys. Range bounds are left out, as they often follow the
  // clock.
  uint64_t fingerprint() const { return fingerprint_; }

private:
  const plan::Node* node(Request& request, const plan::Scope& scope, size_t depth);
  const plan::Node* group(Request& request, const plan::Scope& scope, size_t depth,
                          plan::Node::Kind kind);
  const plan::Node* word(Request& request, const plan::Scope& scope);
  const plan::Node* field(Request& request, const plan::Scope& scope, size_t depth);
  const plan::Node* range(Request& request, const plan::Scope& scope);
  const plan::Node* keys(Request& request);
  plan::Scope default_scope(Request& request);
  void skip(Request& request, size_t depth);

  std::optional<plan::Scope> scope_of(std::string_view name);
  std::string_view clause(std::string_view text);

  const segment::Catalog& catalog_;
  segment::Fields default_fields_;
  Arena& arena_;
  plan::Builder builder_;
  Rules rules_;
  bool skipping_ = false;
  size_t clauses_ = 0;
  size_t bytes_ = 0;
  uint64_t fingerprint_ = 0;
};

} // namespace rockchuck::wire
