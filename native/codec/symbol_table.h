// Compresses short texts one by one against a table of frequent byte strings, so that reading a
// document decodes that document alone.
#pragma once

#include "base/buffer.h"

namespace rockchuck::codec {

class SymbolEncoder {
public:
  // Learns its table from a sample of `texts`. The same texts give the same table.
  explicit SymbolEncoder(std::span<const Bytes> texts);

  // The table as it is stored. It holds fragments of the texts.
  Bytes table() const;
  // Appends the codes of any text, which kPadding readable bytes follow. Empty text gives none.
  void encode(Bytes text, Buffer& out) const;
};

// Appends the text of `codes`, reading `table` in place. kPadding readable bytes follow both.
// Damaged input gives meaningless text, but no access out of bounds.
void decode_symbols(Bytes table, Bytes codes, Buffer& out);

} // namespace rockchuck::codec
