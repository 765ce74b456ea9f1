// Applies commits to a live segment. One thread of one process at a time; all its state is in the
// segment, so the next commit may come from another process. If `apply` throws, earlier commits
// stay readable, but nothing more may be applied.
#pragma once

#include "live/column_builder.h"
#include "live/term_table.h"
#include "live/token_sorter.h"
#include "segment/record.h"
#include "text/analyzer.h"

namespace rockchuck::live {

struct Rules {
  bool store_text;
  bool fold_accents;
};

class Builder {
public:
  // With a `sorter`, tokens go there and not into the segment.
  Builder(std::span<uint8_t> memory, const os::File* file, const Rules& rules,
          TokenSorter* sorter = nullptr)
      : heap_(memory, file), terms_(heap_), columns_(heap_), sorter_(sorter),
        analyzer_(rules.fold_accents), store_text_(rules.store_text) {}
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;

  // Starts a new segment.
  void format(const codec::FileIdentity& identity);
  void apply(ByteReader ops) {
    apply_part(ops);
    end_commit();
  }
  void apply_part(ByteReader ops);
  void end_commit();

  Header& header() const { return heap_.header(); }
  uint32_t commits() const { return header().commits.size / sizeof(Extent); }

private:
  // What the document that is being added has had in one field so far. Nested values can give a
  // field any number of items.
  struct FieldProgress {
    Doc doc = UINT32_MAX;
    uint32_t values = 0; // in a text field, tokens
    uint32_t next_position = 0;
    Term* presence = nullptr; // kept from document to document
  };

  void add_document(ByteReader record);
  FieldProgress& progress_of(FieldId field, Doc doc);
  void add_text(const segment::Item& item, Doc doc, FieldProgress& progress);
  void add_tokens(const text::Tokens& tokens, FieldId field, Doc doc, uint32_t position);
  void add_keywords(const segment::Item& item, Doc doc, FieldProgress& progress);
  void add_to_column(FieldId field, Doc doc, uint64_t value, FieldProgress& progress);
  void add_key(const segment::Item& item, Doc doc);
  void keep_record(Bytes record);
  void add_changes(const log::Op& op, std::string_view file);

  Term& term_of(std::string_view text) { return terms_.find_or_add({heap_.seed(), text, 0}); }
  void add_doc(Term& term, Doc doc);
  void make_room_for_doc(Term& term);
  void turn_into_bitmap(Term& term, std::span<const Doc> docs);
  void add_position(Term& term, Doc doc, uint32_t position);

  Heap heap_;
  TermTable terms_;
  ColumnBuilder columns_;
  TokenSorter* sorter_;
  text::Analyzer analyzer_;
  bool store_text_;
  std::array<Probe, 64> probes_;
  std::vector<FieldProgress> fields_;
  Array<FieldId> text_fields_; // that have tokens in this document
  Buffer term_;
  Buffer kept_;
};

} // namespace rockchuck::live
