// A page's `next`: where the page ended, and a tag that ties it to one index, query and ordering.
// The tag catches mistakes and tampering. It guards no secret: a cursor only ever skips hits.
#pragma once

#include "search/page.h"

namespace rockchuck::wire {

struct PageCursor {
  search::Rank after;
  Id end;

  std::string encode(uint64_t context) const;
  // PARSE unless it was encoded with the same context.
  static PageCursor decode(std::string_view text, uint64_t context);
};

} // namespace rockchuck::wire
