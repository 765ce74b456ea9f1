// Writes terms, in order, with their postings. Nothing else may write to the sink in between, for
// a block finds its postings just before itself.
#pragma once

#include "codec/dictionary.h"
#include "codec/sink.h"

namespace rockchuck::codec {

class DictionaryWriter {
public:
  explicit DictionaryWriter(Sink& sink) : sink_(sink) {}

  // `docs` is not empty. Padding follows `text` and `lists`. Returns the term's ordinal.
  uint32_t add(std::string_view text, FieldId field, std::span<const Doc> docs, Bytes lists,
               const PostingLengths& lengths = {});
  void finish(Buffer& contents);

private:
  struct Row {
    FieldId field;
    uint32_t count;
    Doc last;
    uint64_t end;
  };

  void add_text(std::string_view text);
  void write_block();

  Sink& sink_;
  uint32_t size_ = 0;
  uint64_t postings_offset_ = 0;
  Array<Row> rows_;
  Buffer lengths_;
  Buffer suffixes_;
  Buffer previous_;
  Buffer scratch_;
  Buffer prefixes_;
  Buffer offsets_;
  Buffer newest_;
};

} // namespace rockchuck::codec
