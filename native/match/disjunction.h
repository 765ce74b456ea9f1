// OR, of a query's clauses or of all the terms that a prefix or a key range stands for.
#pragma once

#include "codec/postings.h"
#include "match/matcher.h"

namespace rockchuck::match {

// No matcher is null. The span must last as long as the result.
Matcher* any_of(const Context& context, std::span<Matcher*> matchers);
Matcher* any_of(const Context& context, std::span<const codec::Postings> terms);

// Takes any number of terms, in memory that is bounded by the size of the segment.
class TermUnion {
public:
  explicit TermUnion(const Context& context)
      : context_(context), parts_(context.nodes), rare_(context.nodes) {}

  void add(const codec::Postings& term);
  Matcher* build();

private:
  void unite(const codec::Postings& term);

  const Context& context_;
  ArenaList<Matcher*> parts_;
  ArenaList<codec::Postings> rare_;
  std::span<uint64_t> bits_;
};

} // namespace rockchuck::match
