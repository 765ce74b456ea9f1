// The analyser's result, and the buffers that it is built in.
#pragma once

#include "base/buffer.h"

namespace rockchuck::text {

// Half-open byte offsets.
struct Extent {
  uint32_t begin;
  uint32_t end;
};

// Valid until the analyser's next call. A token is never empty and never begins with a byte below
// 0x20. kPadding readable bytes follow each. Sources ascend, but tokens that come from one
// character, as 1 and 2 do from ½, share its bytes.
struct Tokens {
  const char* folded;
  std::span<const Extent> extents; // within `folded`
  std::span<const Extent> sources; // within the text; only from analyze_with_sources

  size_t size() const { return extents.size(); }
  std::string_view operator[](size_t i) const {
    return {folded + extents[i].begin, extents[i].end - extents[i].begin};
  }
};

struct TokenBuffers {
  Buffer folded;
  Array<Extent> extents;
  Array<Extent> sources;
};

} // namespace rockchuck::text
