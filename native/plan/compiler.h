// Turns a plan into a matcher for one segment.
#pragma once

#include "labels/segment_list.h"
#include "match/matcher.h"
#include "plan/node.h"
#include "plan/workspace.h"

namespace rockchuck::plan {

// Lets a wide prefix or range of keys pass over the terms that only older documents have.
struct Horizon {
  Doc since = 0;
  // Set if it did, and the matcher is then right only from `since` on.
  bool is_used = false;
};

// Leaves out deleted documents. Null if nothing matches. The matcher is made in `work.nodes`, and
// is valid until `segments` moves on or is trimmed.
match::Matcher* compile(const Node& plan, labels::SegmentList& segments, size_t segment,
                        Workspace& work, Horizon& horizon);

} // namespace rockchuck::plan
