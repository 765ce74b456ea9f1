// The leaves of a query: the postings of one term, and every document.
#pragma once

#include "codec/postings.h"
#include "match/matcher.h"

namespace rockchuck::match {

class TermMatcher : public Matcher {
public:
  // Finds the position list of each of `docs`, all of which match. Returns where the lists end.
  virtual const uint8_t* locate(std::span<const Doc> docs, const uint8_t** lists) = 0;

protected:
  using Matcher::Matcher;
  ~TermMatcher() = default;
};

// Null for empty postings. Made in `context.nodes`.
TermMatcher* open_term(const Context& context, const codec::Postings& postings);

TermMatcher* open_list(const Context& context, const codec::Postings& postings);
TermMatcher* open_bitmap(const Context& context, const codec::Postings& postings);

// For bits that begin at document 0 and are not empty, in a segment of `docs`.
codec::Postings postings_of_bits(std::span<const uint64_t> bits, Doc docs);

Matcher* everything(const Context& context);

// Branch-free, for the short and unpredictable searches within a block.
inline size_t count_below(std::span<const Doc> docs, Doc bound) {
  if (docs.empty() || docs.front() >= bound) return 0;
  if (docs.back() < bound) return docs.size();
  size_t below = 0;
  for (size_t size = docs.size(); size > 1;) {
    const size_t half = size / 2;
    below += half & -static_cast<size_t>(docs[below + half] < bound);
    size -= half;
  }
  return below + 1;
}

} // namespace rockchuck::match
