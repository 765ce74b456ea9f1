// Tokens in a row, within one field.
#pragma once

#include "codec/postings.h"
#include "match/conjunction.h"

namespace rockchuck::match {

struct Phrase {
  // The distinct terms, and which of them each token is.
  std::span<const codec::Postings> terms;
  std::span<const uint32_t> tokens;
  // If not empty, a last token follows that may be any of these: it was a prefix.
  std::span<const codec::Postings> endings;
};

// The phrase's spans must last as long as the conjunction.
void require_phrase(const Context& context, const Phrase& phrase, ConjunctionBuilder& conjunction);

} // namespace rockchuck::match
