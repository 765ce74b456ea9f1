// Inverts the text of a segment that nobody searches before it is sealed.
//
// It only numbers and counts tokens as they come, in tables small enough for the cache, and then
// places them all by a counting sort. That takes about half the time of growing a list for each
// term, and leaves the postings in the order in which they are written.
#pragma once

#include "codec/postings.h"
#include "live/layout.h"
#include "live/term_order.h"
#include "text/tokens.h"

namespace rockchuck::live {

class TokenSorter {
public:
  using Visitor = Callback<void(std::string_view text, const codec::Postings& postings)>;

  // Starts a segment. It keeps its memory from the last.
  void start(uint64_t seed);
  // Documents ascend, and so do positions within a document's field.
  void add(const text::Tokens& tokens, FieldId field, Doc doc, uint32_t first_position);
  // Visits the terms in order. Padding follows texts and lists.
  void finish(Visitor visit);

private:
  struct alignas(32) Entry {
    uint64_t head;
    uint64_t tail;
    uint32_t size;
    FieldId field;
    uint32_t tokens;
    uint32_t most_list_bytes;

    bool begins_and_ends_as(const Probe& probe) const {
      return ((head ^ probe.head) | (tail ^ probe.tail) | (size ^ probe.text.size()) |
              (field ^ probe.field)) == 0;
    }
  };
  // Tokens at consecutive positions.
  struct TokenSpan {
    Doc doc;
    uint32_t first_position;
    uint32_t tokens;
  };
  // Where a term's next document and position go.
  struct Place {
    uint32_t docs;
    uint32_t lists;
    Doc last_doc;
    uint32_t next_position;
  };

  std::string_view text_of_term(uint32_t term) const {
    return text_of(texts_.view().subspan(text_offsets_[term], entries_[term].size));
  }
  uint32_t find_or_add(const Probe& probe);
  void make_slots(size_t count);
  void allot_places();
  void place_tokens();

  uint64_t seed_ = 0;
  std::array<Probe, 64> probes_;
  Array<uint32_t> slots_; // open-addressed terms. Term 0 is none.
  Array<Entry> entries_;
  Array<uint32_t> text_offsets_;
  Buffer texts_;
  Array<uint32_t> tokens_; // the term of each
  Array<TokenSpan> spans_;

  Array<SortKey> order_;
  Array<Place> places_;
  Array<Doc> docs_;
  Buffer lists_;
};

} // namespace rockchuck::live
