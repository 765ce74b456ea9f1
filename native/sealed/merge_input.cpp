#include "sealed/merge_input.h"

#include "simd/kernels.h"

namespace rockchuck::sealed {

MergeInput::MergeInput(labels::LabelCache& cache, size_t position, Doc base)
    : segment_(&cache.segments()[position]), position_(position), base_(base) {
  const labels::DocSet& deleted = cache.deleted(position);
  survivors_ = segment_->docs() - deleted.size();
  if (deleted.size() == 0) return;
  targets_.resize(segment_->docs());
  for (Doc doc = 0; doc < targets_.size(); ++doc) {
    targets_[doc] = deleted.contains(doc) ? kDropped : base++;
  }
}

void MergeInput::append(const codec::Postings& postings, Array<Doc>& docs, Buffer& lists) const {
  const size_t first = docs.size();
  const Bytes own = codec::read_postings(postings, docs);
  if (targets_.empty()) {
    for (Doc& doc : std::span(docs).subspan(first)) doc += base_;
    return copy_padded(own, lists.extend(own.size()));
  }
  const uint8_t* at = own.data();
  size_t kept = first;
  for (size_t i = first; i < docs.size();) {
    // A run of documents that all survive, or all do not.
    const bool survives = targets_[docs[i]] != kDropped;
    const size_t begin = i;
    for (; i < docs.size() && (targets_[docs[i]] != kDropped) == survives; ++i) {
      if (survives) docs[kept++] = targets_[docs[i]];
    }
    if (own.empty()) continue;
    const Bytes run(at, simd::kernels.skip_lists(at, own.data() + own.size(), i - begin));
    if (survives) copy_padded(run, lists.extend(run.size()));
    at += run.size();
  }
  docs.resize(kept);
}

} // namespace rockchuck::sealed
