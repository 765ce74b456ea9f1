#include "labels/doc_set.h"

#include "simd/kernels.h"

namespace rockchuck::labels {
namespace {

// An array is kept while it is cheap to insert into, or smaller than the bitmap.
bool suits_array(size_t size, Doc highest) {
  return size <= 16 || (size <= 4096 && size <= highest / 128);
}

} // namespace

DocSet::DocSet(const codec::Postings& postings) : highest_(postings.last) {
  codec::read_postings(postings, docs_);
  size_ = static_cast<uint32_t>(docs_.size());
  if (suits_array(size_, highest_)) {
    Array<Doc> fitted;
    fitted.append(docs_.view());
    docs_ = std::move(fitted);
  } else {
    become_bitmap();
  }
}

void DocSet::become_bitmap() {
  const size_t words = highest_ / 64 + 1;
  std::fill_n(bits_.extend(words), words, 0);
  simd::kernels.set_bits(docs_.data(), docs_.size(), bits_.data(), 0);
  docs_ = {};
}

void DocSet::set(Doc doc, bool member) {
  if (member) highest_ = std::max(highest_, doc);
  if (!bits_.empty()) return set_bit(doc, member);
  const auto at = static_cast<size_t>(std::ranges::lower_bound(docs_, doc) - docs_.begin());
  if ((at < size_ && docs_[at] == doc) == member) return;
  if (member) {
    docs_.push_back(0);
    std::copy_backward(docs_.begin() + at, docs_.end() - 1, docs_.end());
    docs_[at] = doc;
    if (!suits_array(++size_, highest_)) become_bitmap();
  } else {
    std::copy(docs_.begin() + at + 1, docs_.end(), docs_.begin() + at);
    docs_.resize(--size_);
  }
}

void DocSet::set_bit(Doc doc, bool member) {
  if (contains(doc) == member) return;
  while (bits_.size() <= doc / 64) bits_.push_back(0);
  bits_[doc / 64] ^= uint64_t{1} << doc % 64;
  size_ = member ? size_ + 1 : size_ - 1;
}

codec::Postings DocSet::postings() const {
  using Shape = codec::Postings::Shape;
  if (size_ == 0) return {};
  if (bits_.empty()) return {size_, docs_.back(), Shape::array, 0, bytes_of(docs_.view())};
  return {size_, highest_, Shape::bitmap, 0, bytes_of(bits_.view())};
}

} // namespace rockchuck::labels
