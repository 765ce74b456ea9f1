// OR, of a query's clauses or of all the terms that a prefix or a key range stands for.
#pragma once

#include "codec/postings.h"
#include "match/matcher.h"

namespace rockchuck::match {

// No matcher is null. Both spans must last as long as the result, and may be reordered.
Matcher* any_of(const Context& context, std::span<Matcher*> matchers);
Matcher* any_of(const Context& context, std::span<codec::Postings> terms);

} // namespace rockchuck::match
