#include <array>

#include "codec/bit_packing.h"
#include "codec/postings_layout.h"

namespace rockchuck::codec {
namespace {

using simd::kStripeDocs;

// A term is dense, and gets a bitmap, if more than one in this many of the documents that it spans
// have it. Twice this is a tenth faster and a twentieth larger.
constexpr uint64_t kDenseOneIn = 16;

// An exception costs a byte for its place, and time when it is read.
constexpr size_t kExceptionBits = 10;
constexpr size_t kExceptionHeaderBits = 16;

unsigned cheapest_width(std::span<const Doc> gaps, unsigned widest) {
  if (gaps.size() * widest <= 2 * (kExceptionBits + kExceptionHeaderBits)) return widest;
  std::array<uint8_t, 33> of_width{};
  for (const Doc gap : gaps) ++of_width[width_of(gap)];
  unsigned best = widest;
  size_t best_bits = gaps.size() * widest;
  size_t exceptions = 0;
  for (unsigned width = widest; width-- > 0;) {
    exceptions += of_width[width + 1];
    const size_t bits =
        gaps.size() * width + kExceptionHeaderBits + exceptions * (kExceptionBits + widest - width);
    best = bits < best_bits ? width : best;
    best_bits = std::min(bits, best_bits);
  }
  return best;
}

// The block's last document is stored elsewhere, so the gaps between documents are enough.
void encode_block(std::span<const Doc> docs, Buffer& out) {
  if (docs.size() == 1) return;
  std::array<Doc, kBlockDocs> room;
  const std::span<Doc> gaps(room.data(), docs.size() - 1);
  Doc all = 0;
  for (size_t i = 0; i < gaps.size(); ++i) all |= gaps[i] = docs[i + 1] - docs[i] - 1;
  const unsigned widest = width_of(all);
  const unsigned width = cheapest_width(gaps, widest);

  std::array<uint8_t, kBlockDocs> places;
  size_t exceptions = 0;
  if (width == widest) {
    out.push_back(static_cast<uint8_t>(width));
  } else {
    for (size_t i = 0; i < gaps.size(); ++i) {
      places[exceptions] = static_cast<uint8_t>(i + 1);
      exceptions += gaps[i] >> width != 0 ? 1 : 0;
    }
    out.push_back(static_cast<uint8_t>(width | kHasExceptions));
    out.push_back(static_cast<uint8_t>(exceptions));
    out.push_back(static_cast<uint8_t>(widest - width));
  }
  BitWriter low(out, gaps.size() * width);
  for (const Doc gap : gaps) low.put(low_bits(gap, width), width);
  if (exceptions == 0) return;
  out.append({places.data(), exceptions});
  BitWriter high(out, exceptions * (widest - width));
  for (size_t i = 0; i < exceptions; ++i) high.put(gaps[places[i] - 1] >> width, widest - width);
}

size_t skip_lists(Bytes lists, size_t from, size_t count) {
  if (lists.empty()) return 0;
  const uint8_t* end = lists.data() + lists.size();
  return static_cast<size_t>(simd::kernels.skip_lists(lists.data() + from, end, count) -
                             lists.data());
}

uint8_t first_byte(LongShape shape, const PostingLengths& lengths) {
  return static_cast<uint8_t>(shape) | (lengths.lengths.empty() ? 0 : kHasBounds);
}

void encode_blocks(std::span<const Doc> docs, Bytes lists, const PostingLengths& lengths,
                   Buffer& out) {
  const size_t start = out.size();
  const size_t blocks = divide_up(docs.size(), kBlockDocs);
  out.push_back(first_byte(LongShape::blocks, lengths));
  out.extend(blocks * kTables * sizeof(uint32_t));
  const size_t bounds = out.size();
  if (!lengths.lengths.empty()) out.extend(blocks);
  const auto set = [&](uint32_t table, size_t block, size_t value) {
    store(&out[start + 1 + (table * blocks + block) * sizeof(uint32_t)],
          static_cast<uint32_t>(value));
  };
  for (size_t block = 0; block < blocks; ++block) {
    const auto rest = docs.subspan(block * kBlockDocs);
    const auto own = rest.first(std::min<size_t>(kBlockDocs, rest.size()));
    set(kLastDocs, block, own.back());
    set(kBlockOffsets, block, out.size() - start);
    encode_block(own, out);
  }
  for (size_t block = 0, at = 0; block < blocks; ++block) {
    set(kListOffsets, block, out.size() - start + at);
    const size_t begin = std::exchange(at, skip_lists(lists, at, kBlockDocs));
    if (lengths.lengths.empty()) continue;
    out[bounds + block] = encode_bound(lists.subspan(begin, at - begin),
                                       &lengths.lengths[block * kBlockDocs], lengths.average);
  }
}

void encode_dense(std::span<const Doc> docs, Bytes lists, const PostingLengths& lengths,
                  uint64_t offset, Buffer& out) {
  constexpr size_t kStripeWords = kStripeDocs / 64;
  const uint32_t first_stripe = docs.front() / kStripeDocs;
  const size_t stripes = docs.back() / kStripeDocs + 1 - first_stripe;
  out.push_back(
      first_byte(lists.empty() ? LongShape::dense_without_positions : LongShape::dense, lengths));
  out.append(object_bytes(first_stripe));
  for (offset += kDenseHeaderBytes; offset % 8 != 0; ++offset) out.push_back(0);

  Array<uint64_t> bits;
  std::fill_n(bits.extend(stripes * kStripeWords), stripes * kStripeWords, 0);
  simd::kernels.set_bits(docs.data(), docs.size(), bits.data(), first_stripe * kStripeDocs);
  out.append(bytes_of(bits.view()));
  if (lists.empty()) return;
  size_t at = 0;
  Buffer bounds;
  for (size_t stripe = 0, done = 0; stripe < stripes; ++stripe) {
    out.append(object_bytes(static_cast<uint32_t>(at)));
    const size_t own = simd::kernels.popcount(&bits[stripe * kStripeWords], kStripeWords);
    const size_t begin = std::exchange(at, skip_lists(lists, at, own));
    if (lengths.lengths.empty()) continue;
    bounds.push_back(
        encode_bound(lists.subspan(begin, at - begin), &lengths.lengths[done], lengths.average));
    done += own;
  }
  out.append(object_bytes(static_cast<uint32_t>(at)));
  out.append(bounds.view());
}

} // namespace

void encode_postings(std::span<const Doc> docs, Bytes lists, const PostingLengths& lengths,
                     uint64_t offset, Buffer& out) {
  if (docs.size() <= kBlockDocs) {
    encode_block(docs, out);
  } else if (docs.size() * kDenseOneIn > docs.back() - docs.front()) {
    encode_dense(docs, lists, lengths, offset, out);
  } else {
    encode_blocks(docs, lists, lengths, out);
  }
}

} // namespace rockchuck::codec
