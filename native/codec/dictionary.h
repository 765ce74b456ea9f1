// A sealed segment's terms, sorted by text and then field, and numbered from zero in that order.
//
// Terms come in blocks: texts are front-coded, and the rest is packed at fixed widths, so a range
// of terms gives its postings without decoding any text. A block follows the postings of its terms.
#pragma once

#include <optional>

#include "base/deadline.h"
#include "base/varint.h"
#include "codec/bit_packing.h"
#include "codec/postings.h"

namespace rockchuck::codec {

inline constexpr uint32_t kBlockTerms = 32;
// In a term's lengths byte, a half of this value means that a varint adds to it.
inline constexpr size_t kLongLength = 15;

struct TermBlockHeader {
  uint32_t size; // of the whole block
  uint8_t field_width;
  uint8_t count_width;
  uint8_t last_width;
  uint8_t end_width;

  unsigned row_width() const { return 0U + field_width + count_width + last_width + end_width; }
};

// The first eight bytes as a number that sorts as they do. Padding follows the text.
inline uint64_t sort_prefix(std::string_view text) {
  return __builtin_bswap64(load_head(text));
}

class TermBlock {
public:
  // How a term's text follows from the one before it.
  struct Step {
    size_t shared;
    std::string_view suffix;
  };

  TermBlock(const Source& source, uint64_t offset, uint32_t terms, Doc doc_limit);

  uint32_t terms() const { return terms_; }
  FieldId field(uint32_t term) const {
    return static_cast<FieldId>(read_bits(rows_, size_t{term} * row_width_, header_.field_width));
  }
  uint64_t last(uint32_t term) const {
    return read_bits(rows_, size_t{term} * row_width_ + header_.field_width + header_.count_width,
                     header_.last_width);
  }
  Postings postings(uint32_t term) const;
  // The terms with this text; if there are none, where they would stand. It uses up `next_text`.
  std::pair<uint32_t, uint32_t> search(std::string_view text);
  // The terms' texts, in order, each once.
  Step next_text() {
    const uint8_t lengths = *lengths_++;
    size_t shared = lengths >> 4;
    size_t suffix = lengths & 15;
    if (shared == kLongLength) shared += suffixes_.varint();
    if (suffix == kLongLength) suffix += suffixes_.varint();
    return {shared, text_of(suffixes_.take(suffix))};
  }

private:
  uint64_t end_of(uint32_t term) const {
    return read_bits(rows_, (term + size_t{1}) * row_width_ - header_.end_width, header_.end_width);
  }

  const Source* source_;
  TermBlockHeader header_;
  unsigned row_width_;
  uint32_t terms_;
  Doc doc_limit_;
  const uint8_t* rows_;
  const uint8_t* lengths_;
  ByteReader suffixes_;
  uint64_t postings_offset_;
};

class Dictionary {
public:
  // Reads what DictionaryWriter put into a table of contents. Every Doc is below `doc_limit`.
  Dictionary(const Source& source, ByteReader& contents, Doc doc_limit);

  uint32_t size() const { return size_; }
  const Source& source() const { return *source_; }
  // The block that holds a term.
  TermBlock block_of(uint32_t ordinal) const;

  // Padding follows each text that is looked up.
  uint32_t lower_bound(std::string_view text) const;

  // Both call visit(block, term within it) for each term.
  template <class Visit> void for_each_equal(std::string_view text, Visit visit) const {
    for (uint32_t first = last_block_before(text) * kBlockTerms; first < size_;
         first += kBlockTerms) {
      TermBlock block = block_of(first);
      const auto [begin, end] = block.search(text);
      for (uint32_t term = begin; term < end; ++term) visit(block, term);
      if (end < block.terms()) return;
    }
  }
  // Of many terms, it leaves out those whose documents all come before `since`, and says so.
  template <class Visit>
  bool for_each_between(std::string_view from, std::string_view to, Doc since, Visit visit) const {
    constexpr uint32_t kManyTerms = 8 * kBlockTerms;
    const uint32_t first = lower_bound(from);
    const uint32_t stop = lower_bound(to);
    if (stop < first + kManyTerms) since = 0;
    for (uint32_t at = first, end = 0; at < stop; at = end) {
      end = std::min(stop, round_up(at + 1, kBlockTerms));
      if (since > 0 && newest_in(at / kBlockTerms) < since) continue;
      Deadline::check_seldom();
      const TermBlock block = block_of(at);
      for (; at < end; ++at) {
        if (since == 0 || block.last(at % kBlockTerms) >= since) visit(block, at % kBlockTerms);
      }
    }
    return since > 0;
  }

private:
  uint32_t last_block_before(std::string_view text) const;
  Doc newest_in(uint32_t block) const {
    return source_->read<Doc>(index_ + uint64_t{blocks_} * 16 + uint64_t{block} * sizeof(Doc));
  }

  const Source* source_;
  Doc doc_limit_;
  uint32_t size_;
  uint32_t blocks_;
  uint64_t index_; // each block's sort_prefix, then each one's offset, then each one's last Doc
};

// Reads terms one at a time, with their texts.
class DictionaryCursor {
public:
  explicit DictionaryCursor(const Dictionary& dictionary) : dictionary_(dictionary) {}

  // False if there is no such term. Fastest for the next one.
  bool move_to(uint32_t ordinal);
  uint32_t ordinal() const { return ordinal_; }
  std::string_view text() const { return text_of(text_.view()); }
  FieldId field() const { return block_->field(ordinal_ % kBlockTerms); }
  Postings postings() const { return block_->postings(ordinal_ % kBlockTerms); }

private:
  void step();

  const Dictionary& dictionary_;
  std::optional<TermBlock> block_;
  uint32_t ordinal_ = 0;
  Buffer text_;
};

} // namespace rockchuck::codec
