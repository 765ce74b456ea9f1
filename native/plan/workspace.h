// The memory that one thread reuses from call to call.
#pragma once

#include "base/arena.h"
#include "text/analyzer.h"

namespace rockchuck::plan {

struct Workspace {
  explicit Workspace(bool fold_accents) : analyzer(fold_accents) {}

  Arena nodes; // the request's strings, its plan and its matchers
  Arena scratch;
  text::Analyzer analyzer;
  Buffer term;
  Buffer record;
};

} // namespace rockchuck::plan
