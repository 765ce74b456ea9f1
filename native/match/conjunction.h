// AND and NOT. The rarest matcher leads, the others thin out its documents, and positions are read
// last, for the survivors of everything else.
#pragma once

#include "match/matcher.h"

namespace rockchuck::match {

class ConjunctionBuilder {
public:
  explicit ConjunctionBuilder(const Context& context)
      : context_(context), required_(context.nodes), excluded_(context.nodes),
        checks_(context.nodes) {}

  // A null matcher makes the whole conjunction match nothing.
  void require(Matcher* matcher) {
    impossible_ = impossible_ || matcher == nullptr;
    if (!impossible_) required_.push_back(matcher);
  }
  void exclude(Matcher* matcher) {
    if (matcher != nullptr) excluded_.push_back(matcher);
  }
  // Sees only documents that every required matcher has passed.
  void check(Filter* filter) { checks_.push_back(filter); }

  bool impossible() const { return impossible_; }
  Matcher* build();

private:
  const Context& context_;
  ArenaList<Matcher*> required_;
  ArenaList<Matcher*> excluded_;
  ArenaList<Filter*> checks_;
  bool impossible_ = false;
};

} // namespace rockchuck::match
