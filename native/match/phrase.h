// Tokens in a row, within one field.
#pragma once

#include "base/callback.h"
#include "codec/postings.h"
#include "match/conjunction.h"

namespace rockchuck::match {

// The terms that a prefix stands for. There may be millions, so they are listed anew at each need.
class Endings {
public:
  // May leave out those whose documents all come before `since`.
  virtual void for_each(Doc since, Callback<void(const codec::Postings&)> visit) const = 0;
  // At least the documents that have any of them.
  Matcher* any = nullptr;

protected:
  ~Endings() = default;
};

struct Phrase {
  // The distinct terms, and which of them each token is.
  std::span<const codec::Postings> terms;
  std::span<const uint32_t> tokens;
  // If not null, a last token follows that may be any of these.
  const Endings* endings;
};

// The phrase's spans must last as long as the conjunction.
void require_phrase(const Context& context, const Phrase& phrase, ConjunctionBuilder& conjunction);

} // namespace rockchuck::match
