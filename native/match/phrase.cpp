#include "match/phrase.h"

#include "base/position_list.h"
#include "match/sequence_finder.h"
#include "match/term.h"
#include "simd/kernels.h"

namespace rockchuck::match {
namespace {

using simd::kernels;
using simd::PhraseWord;

// Looks for a long phrase in one document's merged positions. `terms` hold the lists of its
// distinct terms. `ending`, if any, must follow it.
bool has_long_phrase(const SequenceFinder& phrase, size_t doc, std::span<const PhraseWord> terms,
                     const PhraseWord* ending) {
  Array<uint64_t> places;
  for (size_t term = 0; term < terms.size(); ++term) {
    for (PositionReader list(terms[term].lists[doc], terms[term].limit); list.next();) {
      Deadline::check_seldom();
      places.push_back(uint64_t{list.position()} << 32 | term);
    }
  }
  if (terms.size() > 1)
    std::ranges::sort(places, [](uint64_t a, uint64_t b) {
      Deadline::check_seldom();
      return a < b;
    });
  PositionReader last;
  if (ending != nullptr) last = {ending->lists[doc], ending->limit};
  bool more = last.next();
  uint32_t matched = 0;
  uint64_t next_position = 0;
  for (const uint64_t place : places) {
    matched = phrase.step(place >> 32 == next_position ? matched : 0, static_cast<uint32_t>(place));
    next_position = (place >> 32) + 1;
    if (matched < phrase.size()) continue;
    while (more && last.position() < next_position) more = last.next();
    if (ending == nullptr || (more && last.position() == next_position)) return true;
  }
  return false;
}

class PhraseCheck final : public Filter {
public:
  PhraseCheck(const Context& context, const Phrase& phrase, std::span<TermMatcher* const> terms)
      : context_{context.scratch, context.scratch, context.docs}, phrase_(phrase), terms_(terms) {
    if (phrase.tokens.size() >= simd::kMaxShortPhrase) {
      long_ = context.nodes.make<SequenceFinder>(phrase.tokens, context.nodes);
    }
  }

  size_t filter(Doc* docs, size_t count) override {
    if (phrase_.endings == nullptr) return keep(docs, count, nullptr);
    Arena& scratch = context_.scratch;
    const Arena::Scope scope(scratch);
    const Window window = Window::covering(docs[0], docs[count - 1]);
    auto* unmatched = scratch.buffer<uint64_t>(window.words());
    std::fill_n(unmatched, window.words(), 0);
    kernels.set_bits(docs, count, unmatched, window.begin);
    Doc* found = scratch.buffer<Doc>(window.size());
    phrase_.endings->for_each(window.begin, [&](const codec::Postings& postings) {
      Deadline::check();
      if (postings.last < window.begin) return;
      const Arena::Scope ending_scope(scratch);
      TermMatcher* ending = open_term(context_, postings);
      const size_t tried =
          kernels.keep_by_bit(found, ending->collect(window, found), unmatched, window.begin, true);
      for (const Doc doc : std::span(found, keep(found, tried, ending))) {
        unmatched[(doc - window.begin) / 64] &= ~(uint64_t{1} << doc % 64);
      }
    });
    return kernels.keep_by_bit(docs, count, unmatched, window.begin, false);
  }

private:
  size_t keep(Doc* docs, size_t count, TermMatcher* ending) {
    const size_t batch = long_ == nullptr ? 256 : 16;
    size_t kept = 0;
    for (size_t at = 0; at < count; at += batch) {
      Deadline::check();
      const size_t found = keep_batch({docs + at, std::min(batch, count - at)}, ending);
      std::memmove(docs + kept, docs + at, found * sizeof(Doc));
      kept += found;
    }
    return kept;
  }

  size_t keep_batch(std::span<Doc> docs, TermMatcher* ending) {
    Arena& scratch = context_.scratch;
    const Arena::Scope scope(scratch);
    const auto locate = [&](TermMatcher* term) {
      const auto** lists = scratch.buffer<const uint8_t*>(docs.size());
      return PhraseWord{lists, term->locate(docs, lists)};
    };
    const std::span<PhraseWord> terms = scratch.array<PhraseWord>(terms_.size());
    std::ranges::transform(terms_, terms.begin(), locate);
    const PhraseWord last = ending == nullptr ? PhraseWord{} : locate(ending);

    size_t size = 0;
    if (long_ != nullptr) {
      for (size_t i = 0; i < docs.size(); ++i) {
        if (has_long_phrase(*long_, i, terms, ending == nullptr ? nullptr : &last))
          docs[size++] = docs[i];
      }
      return size;
    }
    std::array<PhraseWord, simd::kMaxShortPhrase> words;
    for (const uint32_t term : phrase_.tokens) words[size++] = terms[term];
    if (ending != nullptr) words[size++] = last;
    return kernels.keep_phrases(docs.data(), docs.size(), words.data(), size);
  }

  Context context_; // opens endings in the scratch arena
  Phrase phrase_;
  std::span<TermMatcher* const> terms_;
  const SequenceFinder* long_ = nullptr;
};

} // namespace

void require_phrase(const Context& context, const Phrase& phrase, ConjunctionBuilder& conjunction) {
  const std::span<TermMatcher*> terms = context.nodes.array<TermMatcher*>(phrase.terms.size());
  for (size_t i = 0; i < terms.size(); ++i) {
    conjunction.require(terms[i] = open_term(context, phrase.terms[i]));
  }
  if (phrase.endings != nullptr) conjunction.require(phrase.endings->any);
  conjunction.check(context.nodes.make<PhraseCheck>(context, phrase, terms));
}

} // namespace rockchuck::match
