// Chooses the symbols for a group of texts, in one pass over an even sample of them.
#pragma once

#include "base/buffer.h"
#include "codec/symbol_pieces.h"

namespace rockchuck::codec {

// Bounds the table to under 400 KB, and lets one bucket hold every symbol.
inline constexpr size_t kMaxSymbols = 32768;

struct Symbol {
  Piece piece;
  uint32_t uses; // in the sample; at least 1
};

// The 256 single bytes and the pieces that repay their place in the table, most used first.
Array<Symbol> choose_symbols(std::span<const Bytes> texts);

} // namespace rockchuck::codec
