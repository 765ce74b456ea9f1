// Turns a plan into a matcher for one segment.
#pragma once

#include "labels/label_cache.h"
#include "match/matcher.h"
#include "plan/node.h"
#include "plan/workspace.h"

namespace rockchuck::plan {

// Lets a wide prefix or range of keys leave out the terms that only documents before `since` have.
struct Cutoff {
  Doc since = 0;
  // Set if terms were left out. The matcher is then right only from `since` on.
  bool is_used = false;
};

// Leaves out deleted documents. Null if nothing matches. The matcher is made in `work.nodes`, and
// is valid until `cache` moves on or is trimmed.
match::Matcher* compile(const Node& plan, labels::LabelCache& cache, size_t segment,
                        Workspace& work, Cutoff& cutoff);

} // namespace rockchuck::plan
