// Splits text into folded tokens. One analyser serves documents, queries and highlights.
//
// ASCII words are read from bitmaps and point into a lower-cased copy of the text. Only the words
// around other characters go to the UnicodeScanner, whose tokens follow that copy.
//
// Text is WTF-8: UTF-8 in which a lone surrogate has its three-byte form. Any other bytes are
// safe too, and separate. An Analyzer reuses its buffers, so each thread needs its own.
#pragma once

#include "text/tokens.h"
#include "text/unicode_scanner.h"

namespace rockchuck::text {

// Recorded in the manifest. Raise it whenever any text would give other tokens.
inline constexpr uint32_t kAnalyzerVersion = 1;

class Analyzer {
public:
  explicit Analyzer(bool fold_accents) : scanner_(fold_accents) {}

  // Both refuse a text that is longer than a document may be.
  Tokens analyze(std::string_view text) { return split(bytes_of(text), false); }
  Tokens analyze_with_sources(std::string_view text) { return split(bytes_of(text), true); }

private:
  Tokens split(Bytes text, bool with_sources);
  void add_ascii_words(Extent part, bool with_sources);
  uint32_t next_special(uint32_t from) const;
  uint32_t next_needing_unicode(Bytes text, uint32_t from) const;
  Extent unicode_part(Bytes text, uint32_t special, uint32_t floor) const;

  UnicodeScanner scanner_;
  TokenBuffers tokens_;
  uint32_t size_ = 0;
  // A bit for each byte of the text, and at least one zero after them.
  Array<uint64_t> word_bits_;
  Array<uint64_t> special_bits_;
  Array<uint64_t> edge_bits_;
};

} // namespace rockchuck::text
