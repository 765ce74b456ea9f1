// A changing set of one segment's documents: a sorted array while small, then a bitmap.
#pragma once

#include <vector>

#include "codec/postings.h"

namespace rockchuck::labels {

class DocSet {
public:
  DocSet() = default;
  explicit DocSet(const codec::Postings& postings);

  uint32_t size() const { return size_; }
  size_t bytes() const { return docs_.capacity() * sizeof(Doc) + bits_.capacity() * 8; }
  bool contains(Doc doc) const {
    if (bits_.empty()) return std::ranges::binary_search(docs_, doc);
    return doc / 64 < bits_.size() && (bits_[doc / 64] >> doc % 64 & 1) != 0;
  }
  void set(Doc doc, bool member);
  // Valid until the next change.
  codec::Postings postings() const;

private:
  void set_bit(Doc doc, bool member);
  void become_bitmap();

  Array<Doc> docs_;
  Array<uint64_t> bits_;
  uint32_t size_ = 0;
  Doc highest_ = 0; // that has ever been a member
};

} // namespace rockchuck::labels
