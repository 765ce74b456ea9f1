#include "codec/dictionary.h"

namespace rockchuck::codec {
namespace {

constexpr std::string_view kBadTerms = "its terms are inconsistent";

} // namespace

// Only a term that shares with its predecessor exactly as much as has matched so far needs
// comparing: one that shares more is less, and one that shares less is greater.
std::pair<uint32_t, uint32_t> TermBlock::search(std::string_view text) {
  size_t matched = 0;
  for (uint32_t term = 0; term < terms_; ++term) {
    const auto [shared, suffix] = next_text();
    if (shared > matched) continue;
    if (shared < matched) return {term, term};
    const size_t common = common_prefix(bytes_of(suffix), bytes_of(text).subspan(matched));
    matched += common;
    if (common < suffix.size()) {
      if (matched == text.size() || bytes_of(suffix)[common] > bytes_of(text)[matched]) {
        return {term, term};
      }
    } else if (matched == text.size()) {
      uint32_t end = term + 1;
      while (end < terms_ && next_text().suffix.empty()) ++end;
      return {term, end};
    }
  }
  return {terms_, terms_};
}

TermBlock::TermBlock(const Source& source, uint64_t offset, uint32_t terms, Doc doc_limit)
    : source_(&source), header_(source.read<TermBlockHeader>(offset)),
      row_width_(header_.row_width()), terms_(terms), doc_limit_(doc_limit),
      suffixes_(source.read(offset, header_.size), source.path()) {
  if (std::max({header_.field_width, header_.count_width, header_.last_width, header_.end_width}) >
      kMaxPackedWidth) {
    source.damaged(kBadTerms);
  }
  suffixes_.take(sizeof header_);
  rows_ = suffixes_.take(divide_up(terms * row_width_, 8)).data();
  lengths_ = suffixes_.take(terms).data();
  postings_offset_ = offset - end_of(terms - 1);
}

Postings TermBlock::postings(uint32_t term) const {
  const size_t bit = size_t{term} * row_width_ + header_.field_width;
  const uint64_t count = read_bits(rows_, bit, header_.count_width) + 1;
  const uint64_t last = this->last(term);
  if (last >= doc_limit_ || count > last + 1) source_->damaged(kBadTerms);
  const uint64_t begin = term == 0 ? 0 : end_of(term - 1);
  return {static_cast<uint32_t>(count),
          static_cast<Doc>(last),
          Postings::Shape::sealed,
          field(term),
          source_->slice(postings_offset_ + begin, end_of(term) - begin),
          source_};
}

Dictionary::Dictionary(const Source& source, ByteReader& contents, Doc doc_limit)
    : source_(&source), doc_limit_(doc_limit),
      size_(static_cast<uint32_t>(contents.varint_up_to(INT32_MAX))),
      blocks_(divide_up(size_, kBlockTerms)), index_(contents.varint()) {
  source.slice(index_, uint64_t{blocks_} * (16 + sizeof(Doc)));
}

TermBlock Dictionary::block_of(uint32_t ordinal) const {
  const uint32_t block = ordinal / kBlockTerms;
  const auto offset = source_->read<uint64_t>(index_ + (uint64_t{blocks_} + block) * 8);
  return {*source_, offset, std::min(kBlockTerms, size_ - block * kBlockTerms), doc_limit_};
}

// The last block that begins with a term less than `text`, or else the first.
uint32_t Dictionary::last_block_before(std::string_view text) const {
  const uint64_t wanted = sort_prefix(text);
  uint32_t block = 0;
  for (uint32_t size = blocks_; size > 1;) {
    const uint32_t half = size / 2;
    const auto prefix = source_->read<uint64_t>(index_ + uint64_t{block + half} * 8);
    uint32_t less = prefix < wanted ? 1 : 0;
    if (prefix == wanted) [[unlikely]] {
      less = block_of((block + half) * kBlockTerms).next_text().suffix < text ? 1 : 0;
    }
    block += half & -less;
    size -= half;
  }
  return block;
}

uint32_t Dictionary::lower_bound(std::string_view text) const {
  if (size_ == 0) return 0;
  const uint32_t first = last_block_before(text) * kBlockTerms;
  return first + block_of(first).search(text).first;
}

bool DictionaryCursor::move_to(uint32_t ordinal) {
  if (ordinal >= dictionary_.size()) return false;
  if (!block_ || ordinal < ordinal_ || ordinal / kBlockTerms != ordinal_ / kBlockTerms) {
    block_ = dictionary_.block_of(ordinal);
    ordinal_ = ordinal - ordinal % kBlockTerms;
    text_.clear();
    step();
  }
  for (; ordinal_ < ordinal; ++ordinal_) step();
  return true;
}

void DictionaryCursor::step() {
  const auto [shared, suffix] = block_->next_text();
  if (shared > text_.size()) dictionary_.source().damaged(kBadTerms);
  text_.resize(shared);
  copy_padded(bytes_of(suffix), text_.extend(suffix.size()));
}

} // namespace rockchuck::codec
