// Writes the columns of a new sealed segment from those of its inputs.
#pragma once

#include <map>

#include "codec/column_writer.h"
#include "sealed/counted_lengths.h"
#include "sealed/merge_input.h"
#include "segment/catalog.h"

namespace rockchuck::sealed {

class ColumnsWriter {
public:
  // Writes the columns of numbers, dates and the lengths of text fields, which the terms' score
  // bounds need first.
  ColumnsWriter(std::span<const MergeInput> inputs, const segment::Catalog& catalog, Doc docs,
                codec::Sink& sink);

  // The lengths of a text field in the new segment's `docs`. Valid until the next call.
  codec::PostingLengths lengths_of(FieldId field, std::span<const Doc> docs);

  // Gives a keyword term of one input its handle in the new segment. Terms come in their order.
  void add_keyword(const MergeInput& input, const segment::TermCursor& term, uint32_t handle);

  // Writes the keyword columns, once the dictionary is finished, and returns the section.
  const Buffer& finish();

private:
  // A length is capped at what fits.
  struct Lengths {
    Array<Doc> docs; // empty if `lengths` has one for every document
    Array<uint16_t> lengths;
    float average = 0;
  };

  void write_numbers(FieldId field);
  void write_lengths(FieldId field);
  void end_keyword_field();
  void put_field(FieldId field, codec::FieldColumnsWriter& writer, Doc docs = 0,
                 uint64_t tokens = 0);

  std::span<const MergeInput> inputs_;
  Doc docs_;
  codec::Sink& sink_;
  Buffer section_;

  std::vector<CountedLengths> counted_; // by input
  std::vector<Lengths> lengths_;        // by field
  Array<uint16_t> gathered_;

  // A field's keyword terms are neighbours, so one field's handles are gathered at a time.
  FieldId keyword_field_ = 0;
  std::vector<uint32_t> first_handles_; // by document
  Array<Doc> docs_with_first_;
  Array<uint64_t> more_handles_; // document << 32 | handle
  Array<Doc> found_;
  std::map<FieldId, codec::FieldColumnsWriter> keyword_writers_;
};

} // namespace rockchuck::sealed
