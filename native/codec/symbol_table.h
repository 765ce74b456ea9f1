// Compresses short texts one by one against a table of frequent byte strings, so that reading a
// document decodes that document alone.
//
// The symbols are words, parts of words and all single bytes. They are dealt into up to 255 buckets
// of about equal use. A bucket holds up to 2^width symbols of one length, so a common symbol shares
// its bucket with few others. A symbol's code is its bucket, in one byte, and its index there, in
// `width` bits: close to a Huffman code in size, but no code waits for the one before it.
//
//   table   256 × u32, one for each bucket: offset << 8 | width << 4 | length
//           then the symbols' bytes: symbol i of a bucket is at offset + i × length in the table
//   codes   the indexes in order, lowest bit first, filled up to a whole byte
//           then the buckets in reverse order; decoding ends where the two meet
//
// A text that would not shrink is kept as it is, followed by the byte 255.
//
// An encoder does not change once it is built, so threads may share it.
#pragma once

#include <vector>

#include "base/buffer.h"
#include "codec/symbol_pieces.h"

namespace rockchuck::codec {

struct Symbol;

class SymbolEncoder {
public:
  // Learns its table from a sample of `texts`. The same texts give the same table.
  explicit SymbolEncoder(std::span<const Bytes> texts);

  // The table as it is stored. It holds fragments of the texts.
  Bytes table() const { return table_.view(); }
  // Appends the codes of any text, which kPadding readable bytes follow. Empty text gives none.
  // They are at most one byte longer than the text.
  void encode(Bytes text, Buffer& out) const;

private:
  struct Code {
    uint16_t index;
    uint8_t bucket;
    uint8_t shape; // the low byte of the bucket's entry in the table
  };

  void keep_findable(Array<Symbol>& symbols);
  void lay_out(std::span<const Symbol> symbols);
  void find_codes(Bytes window, Code* codes) const;

  Buffer table_;
  std::vector<uint16_t> slots_; // by a piece's hash, the number of the one symbol that it may be
  Array<Piece> pieces_;         // by number
  Array<Code> codes_;           // by number
};

// Appends the text of `codes`, reading `table` in place. kPadding readable bytes follow both.
// Damaged input gives meaningless text, but no access out of bounds.
void decode_symbols(Bytes table, Bytes codes, Buffer& out);

} // namespace rockchuck::codec
