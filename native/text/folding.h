// Text as it sorts.
#pragma once

#include "text/analyzer.h"

namespace rockchuck::text {

// Appends the text with each token folded, and whatever separates tokens left as it is.
inline void append_folded(Analyzer& analyzer, std::string_view text, std::string& out) {
  const Tokens tokens = analyzer.analyze_with_sources(text);
  size_t done = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const Extent source = tokens.sources[i];
    if (done < source.begin) out += text.substr(done, source.begin - done);
    out += tokens[i];
    done = source.end;
  }
  out += text.substr(done);
}

} // namespace rockchuck::text
