// A page's `next`: where the page ended, and a tag that ties it to one index, query and ordering.
// The tag catches mistakes and tampering. It guards no secret: a cursor only ever skips hits.
#pragma once

#include "search/ordering.h"

namespace rockchuck::search {

struct PageCursor {
  Rank after;
  Id end;

  // The text is letters, digits and '-'.
  std::string encode(uint64_t context, const Ordering& ordering) const;
  // PARSE unless it was encoded with the same context, and fields of the same kinds.
  static PageCursor decode(std::string_view text, uint64_t context, const Ordering& ordering,
                           Arena& arena);
};

} // namespace rockchuck::search
