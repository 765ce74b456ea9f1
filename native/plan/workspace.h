// The memory that one thread reuses from call to call.
#pragma once

#include "base/arena.h"
#include "text/analyzer.h"

namespace rockchuck::plan {

struct Workspace {
  // Only between reads.
  void use_folding(bool accents) {
    if (std::exchange(folds_accents, accents) != accents) analyzer = text::Analyzer(accents);
  }

  Arena nodes; // the request's strings, its plan and its matchers
  Arena scratch;
  bool folds_accents = true;
  text::Analyzer analyzer{folds_accents};
  Buffer term;
  Buffer record;
};

} // namespace rockchuck::plan
