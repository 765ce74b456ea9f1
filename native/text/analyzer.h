// Splits text into folded tokens. One analyser serves documents, queries and highlights.
//
// Text is WTF-8: UTF-8 in which a lone surrogate has its three-byte form. Any other bytes are
// safe too, and separate. An Analyzer reuses its buffers, so each thread needs its own.
#pragma once

#include "base/buffer.h"

namespace rockchuck::text {

// Recorded in the manifest. Raise it whenever any text would give other tokens.
inline constexpr uint32_t kAnalyzerVersion = 1;

// Half-open byte offsets.
struct Extent {
  uint32_t begin;
  uint32_t end;
};

// Valid until the analyser's next call. A token is never empty and never begins with a byte below
// 0x20. kPadding readable bytes follow the last one.
struct Tokens {
  const char* folded;
  std::span<const Extent> extents; // within `folded`
  std::span<const Extent> sources; // within the text; only from analyze_with_sources

  size_t size() const { return extents.size(); }
  std::string_view operator[](size_t i) const {
    return {folded + extents[i].begin, extents[i].end - extents[i].begin};
  }
};

class Analyzer {
public:
  explicit Analyzer(bool fold_accents) : fold_accents_(fold_accents) {}

  Tokens analyze(std::string_view text);
  Tokens analyze_with_sources(std::string_view text);

private:
  bool fold_accents_;
};

} // namespace rockchuck::text
