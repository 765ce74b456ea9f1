#include "codec/dictionary_writer.h"

namespace rockchuck::codec {

uint32_t DictionaryWriter::add(std::string_view text, FieldId field, std::span<const Doc> docs,
                               Bytes lists, const PostingLengths& lengths) {
  if (rows_.empty()) {
    postings_offset_ = sink_.offset();
    prefixes_.append(object_bytes(sort_prefix(text)));
  }
  if (docs.size() > 1) {
    scratch_.clear();
    encode_postings(docs, lists, lengths, sink_.offset(), scratch_);
    sink_.write(scratch_.view());
  }
  sink_.write(lists);
  rows_.push_back({field, static_cast<uint32_t>(docs.size() - 1), docs.back(),
                   sink_.offset() - postings_offset_});
  add_text(text);
  if (rows_.size() == kBlockTerms) write_block();
  return size_++;
}

void DictionaryWriter::add_text(std::string_view text) {
  const size_t shared = common_prefix(previous_.view(), bytes_of(text));
  const Bytes suffix = bytes_of(text).subspan(shared);
  lengths_.push_back(static_cast<uint8_t>(std::min(shared, kLongLength) << 4 |
                                          std::min(suffix.size(), kLongLength)));
  if (shared >= kLongLength) put_varint(suffixes_, shared - kLongLength);
  if (suffix.size() >= kLongLength) put_varint(suffixes_, suffix.size() - kLongLength);
  copy_padded(suffix, suffixes_.extend(suffix.size()));
  previous_.clear();
  copy_padded(bytes_of(text), previous_.extend(text.size()));
}

void DictionaryWriter::write_block() {
  Row widest{0, 0, 0, rows_.back().end};
  for (const Row& row : rows_) {
    widest.field |= row.field;
    widest.count |= row.count;
    widest.last = std::max(widest.last, row.last);
  }
  newest_.append(object_bytes(widest.last));
  const auto width = [](uint64_t value) { return static_cast<uint8_t>(width_of(value)); };
  TermBlockHeader header{0, width(widest.field), width(widest.count), width(widest.last),
                         width(widest.end)};
  scratch_.resize(sizeof header);
  BitWriter bits(scratch_, rows_.size() * header.row_width());
  for (const Row& row : rows_) {
    bits.put(row.field, header.field_width);
    bits.put(row.count, header.count_width);
    bits.put(row.last, header.last_width);
    bits.put(row.end, header.end_width);
  }
  scratch_.append(lengths_.view());
  header.size = static_cast<uint32_t>(scratch_.size() + suffixes_.size());
  store(scratch_.data(), header);
  offsets_.append(object_bytes(sink_.write(scratch_.view())));
  sink_.write(suffixes_.view());
  rows_.clear();
  lengths_.clear();
  suffixes_.clear();
  previous_.clear();
}

void DictionaryWriter::finish(Buffer& contents) {
  if (!rows_.empty()) write_block();
  put_varint(contents, size_);
  put_varint(contents, sink_.write(prefixes_.view()));
  sink_.write(offsets_.view());
  sink_.write(newest_.view());
}

} // namespace rockchuck::codec
