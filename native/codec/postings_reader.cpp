#include "codec/bit_packing.h"
#include "codec/postings_layout.h"

namespace rockchuck::codec {
namespace {

using simd::kernels;
using simd::kStripeDocs;

constexpr std::string_view kBadPostings = "a term's documents are inconsistent";

// The parts of a block of `gaps` gaps. The few that are wider than the rest keep their high bits
// apart, as exceptions.
struct BlockLayout {
  BlockLayout(const uint8_t* block, size_t gaps) {
    if (gaps == 0) return;
    width = block[0] & ~kHasExceptions & 0xff;
    low = 1;
    if ((block[0] & kHasExceptions) != 0) {
      exceptions = block[1];
      high_width = block[2];
      low = 3;
    }
    places = low + divide_up(gaps * width, 8);
    high = places + exceptions;
    size = high + divide_up(exceptions * high_width, 8);
  }

  unsigned width = 0;
  unsigned high_width = 0;
  size_t exceptions = 0;
  size_t low = 0, places = 0, high = 0, size = 0;
};

LongShape long_shape(const Postings& postings) {
  if (postings.docs.size() < kDenseHeaderBytes) postings.source->damaged(kBadPostings);
  postings.source->touch(postings.docs.first(kDenseHeaderBytes));
  return static_cast<LongShape>(postings.docs[0] & ~kHasBounds);
}

bool has_bounds(const Postings& postings) {
  return (postings.docs[0] & kHasBounds) != 0;
}

} // namespace

bool Postings::is_dense() const {
  if (shape != Shape::sealed) return shape == Shape::bitmap;
  return count > kBlockDocs && long_shape(*this) != LongShape::blocks;
}

BlockList::BlockList(const Postings& postings) : postings_(postings) {
  if (postings.shape != Postings::Shape::sealed || postings.count <= kBlockDocs) return;
  blocks_ = divide_up(postings.count, kBlockDocs);
  tables_ = part(1, 1 + uint64_t{blocks_} * kTables * sizeof(uint32_t)).data();
  if (last_of(blocks_ - 1) != postings.last) postings.source->damaged(kBadPostings);
}

Bytes BlockList::part(uint64_t begin, uint64_t end) const {
  if (begin > end || end > postings_.docs.size()) postings_.source->damaged(kBadPostings);
  const Bytes bytes = postings_.docs.subspan(begin, end - begin);
  postings_.source->touch(bytes);
  return bytes;
}

uint32_t BlockList::find(Doc doc, uint32_t near) const {
  constexpr uint32_t kNear = 16;
  if (doc > postings_.last) return blocks_;
  if (blocks_ == 1) return 0;
  if (entry(kLastDocs, near) < doc && entry(kLastDocs, near + 1) >= doc) return near + 1;
  // The next searches will be near by too.
  for (const uint32_t table : {kLastDocs, kBlockOffsets}) {
    const uint8_t* at = tables_ + (size_t{table} * blocks_ + near) * sizeof(uint32_t);
    for (const int line : {-128, -64, 64}) __builtin_prefetch(at + line);
  }
  uint32_t block = near - std::min(near, kNear / 2);
  uint32_t size = std::min(kNear, blocks_ - block);
  if ((block > 0 && entry(kLastDocs, block - 1) >= doc) ||
      entry(kLastDocs, block + size - 1) < doc) {
    block = 0;
    size = blocks_;
  }
  for (uint32_t half = 0; size > 1; size -= half) {
    half = size / 2;
    block += half & -static_cast<uint32_t>(entry(kLastDocs, block + half - 1) < doc);
  }
  if (entry(kLastDocs, block) < doc) postings_.source->damaged(kBadPostings);
  return block;
}

void BlockList::prefetch(uint32_t block, Part part) const {
  if (block >= blocks_ || blocks_ == 1) return;
  const size_t offset = std::min<size_t>(
      entry(part == Part::docs ? kBlockOffsets : kListOffsets, block), postings_.docs.size());
  for (const size_t line : {0, 64, 128}) __builtin_prefetch(postings_.docs.data() + offset + line);
}

std::span<const Doc> BlockList::docs(uint32_t block, Doc* room) const {
  if (postings_.count == 1) {
    room[0] = postings_.last;
    return {room, 1};
  }
  if (postings_.shape == Postings::Shape::array) {
    return {reinterpret_cast<const Doc*>(postings_.docs.data()), postings_.count};
  }
  const size_t count = std::min(kBlockDocs, postings_.count - block * kBlockDocs);
  const uint64_t offset = blocks_ == 1 ? 0 : entry(kBlockOffsets, block);
  if (offset > postings_.docs.size()) postings_.source->damaged(kBadPostings);
  // The layout is trusted only once `part` has checked the bytes that it came from.
  const BlockLayout layout(postings_.docs.data() + offset, count - 1);
  const uint8_t* bytes = part(offset, offset + layout.size).data();
  if (layout.width + layout.high_width > kMaxGapWidth) postings_.source->damaged(kBadPostings);

  kernels.unpack(bytes + layout.low, layout.width, count - 1, room);
  for (size_t i = 0; i < layout.exceptions; ++i) {
    const uint64_t high = read_bits(bytes + layout.high, i * layout.high_width, layout.high_width);
    room[(bytes[layout.places + i] - 1U) % kBlockDocs] |= static_cast<Doc>(high << layout.width);
  }
  const Doc last = last_of(block);
  kernels.sum_gaps(room, count, last);
  const Doc floor = block == 0 ? 0 : last_of(block - 1) + 1;
  if (last > postings_.last || last < floor || last - room[0] > last - floor) {
    postings_.source->damaged(kBadPostings);
  }
  return {room, count};
}

Bytes BlockList::lists(uint32_t begin, uint32_t end) const {
  if (postings_.shape != Postings::Shape::sealed) return postings_.lists;
  const uint64_t size = postings_.docs.size();
  if (blocks_ > 1) {
    return part(entry(kListOffsets, begin), end == blocks_ ? size : entry(kListOffsets, end));
  }
  return part(BlockLayout(part(0, size).data(), postings_.count - 1).size, size);
}

Bytes BlockList::bounds() const {
  if (blocks_ == 1 || part(0, 1).empty() || !has_bounds(postings_)) return {};
  const uint64_t begin = 1 + uint64_t{blocks_} * kTables * sizeof(uint32_t);
  return part(begin, begin + blocks_);
}

Bytes DenseList::bounds() const {
  if (!bounds_.empty()) source_->touch(bounds_);
  return bounds_;
}

DenseList::DenseList(const Postings& postings)
    : source_(postings.source), bits_(reinterpret_cast<const uint64_t*>(postings.docs.data())),
      stripes_(postings.stripes), lists_(postings.lists) {
  if (postings.shape == Postings::Shape::bitmap) return;
  const bool has_positions = long_shape(postings) == LongShape::dense;
  const uint64_t first_stripe = load<uint32_t>(&postings.docs[1]);
  const uint64_t stripes = postings.last / kStripeDocs + 1 - first_stripe;
  const auto address = reinterpret_cast<uintptr_t>(postings.docs.data());
  const uint64_t bits_at = round_up(address + kDenseHeaderBytes, 8) - address;
  const uint64_t stripes_at = bits_at + stripes * kStripeDocs / 8;
  const uint64_t bounds_at = stripes_at + (has_positions ? (stripes + 1) * sizeof(uint32_t) : 0);
  const uint64_t lists_at = bounds_at + (has_bounds(postings) ? stripes : 0);
  if (first_stripe > postings.last / kStripeDocs || lists_at > postings.docs.size()) {
    source_->damaged(kBadPostings);
  }
  base_ = static_cast<Doc>(first_stripe * kStripeDocs);
  bits_ = reinterpret_cast<const uint64_t*>(postings.docs.data() + bits_at);
  if (has_positions) stripes_ = reinterpret_cast<const uint32_t*>(&postings.docs[stripes_at]);
  bounds_ = postings.docs.subspan(bounds_at, lists_at - bounds_at);
  lists_ = postings.docs.subspan(lists_at);
}

const uint64_t* DenseList::words(Doc begin, Doc end) const {
  const uint64_t* first = bits_ + (begin - base_) / 64;
  if (source_ != nullptr) {
    source_->touch({reinterpret_cast<const uint8_t*>(first), (end - begin) / 8});
  }
  return first;
}

void DenseList::touch_positions(Doc first, Doc last) const {
  if (source_ == nullptr) return;
  if (stripes_ == nullptr) source_->damaged(kBadPostings);
  const Doc begin = (first - base_) / kStripeDocs;
  const Doc end = (last - base_) / kStripeDocs + 1;
  words(base_ + begin * kStripeDocs, base_ + end * kStripeDocs);
  source_->touch(
      {reinterpret_cast<const uint8_t*>(stripes_ + begin), (end + 1 - begin) * sizeof(uint32_t)});
  if (stripes_[begin] > stripes_[end] || stripes_[end] > lists_.size()) {
    source_->damaged(kBadPostings);
  }
  source_->touch(lists_.subspan(stripes_[begin], stripes_[end] - stripes_[begin]));
}

Bytes read_postings(const Postings& postings, Array<Doc>& docs) {
  if (postings.count == 0) return {};
  Bytes lists;
  if (postings.is_dense()) {
    const DenseList list(postings);
    const size_t before = docs.size();
    const Doc end = round_up(postings.last + 1, 64);
    for (Doc at = list.base(); at < end;) {
      const Doc span = std::min<Doc>(end - at, 4096);
      const size_t found =
          kernels.list_bits(list.words(at, at + span), span / 64, at, docs.room(span));
      docs.resize(docs.size() + found);
      at += span;
    }
    while (docs.size() > before && docs.back() > postings.last) docs.resize(docs.size() - 1);
    lists = list.lists();
    if (postings.source != nullptr) postings.source->touch(lists);
  } else {
    const BlockList list(postings);
    for (uint32_t block = 0; block < list.blocks(); ++block) {
      Doc* room = docs.room(kBlockDocs);
      const std::span<const Doc> found = list.docs(block, room);
      if (found.data() == room) {
        docs.extend(found.size());
      } else {
        docs.append(found);
      }
    }
    lists = list.lists(0, list.blocks());
  }
  if (postings.shape == Postings::Shape::sealed || lists.empty()) return lists;
  // A live segment's lists may run on into commits that were never published.
  return {lists.data(),
          kernels.skip_lists(lists.data(), lists.data() + lists.size(), postings.count)};
}

} // namespace rockchuck::codec
