#include <array>

#include "match/term.h"
#include "simd/kernels.h"

namespace rockchuck::match {
namespace {

using simd::kernels;
using Part = codec::BlockList::Part;

class ListMatcher final : public TermMatcher {
public:
  ListMatcher(const Context& context, const codec::Postings& postings)
      : TermMatcher(
            context,
            {.extent = Window::covering(postings.count == 1 ? postings.last : 0, postings.last),
             .most = postings.count,
             .density = static_cast<float>(postings.count) / static_cast<float>(context.docs),
             .exact = true}),
        list_(postings), loaded_(list_.blocks() - 1) {}

  Window narrow(Window window, Order order) override {
    window = window.within(estimate_.extent);
    if (window.empty()) return window;
    if (order == Order::oldest) {
      const std::span<const Doc> docs = load(find(window.begin));
      window.begin = docs[count_below(docs, window.begin)] & ~63U;
    } else if (window.end < estimate_.extent.end) {
      const uint32_t block = find(window.end);
      const std::span<const Doc> docs = load(block);
      const size_t below = count_below(docs, window.end);
      if (below == 0 && block == 0) return {};
      const Doc last = below > 0 ? docs[below - 1] : list_.last_of(block - 1);
      window.end = std::min(window.end, (last | 63U) + 1);
    }
    return window;
  }

  Window shorten(Window window, Order order, Doc candidates) override {
    if (candidates >= estimate_.most) return window;
    const uint32_t blocks = divide_up(candidates, codec::kBlockDocs);
    if (order == Order::oldest) {
      const uint32_t last = find(window.begin) + blocks - 1;
      if (last < list_.blocks()) window.end = std::min(window.end, (list_.last_of(last) | 63U) + 1);
    } else if (const uint32_t first = std::min(find(window.end - 1), list_.blocks() - 1);
               first >= blocks) {
      const Doc begin = round_up(list_.last_of(first - blocks) + 1, 64);
      window.begin = std::clamp(begin, window.begin, window.end - 64);
    }
    return window;
  }

  size_t collect(Window window, Doc* out) override {
    Doc* end = out;
    for_each_run(window,
                 [&](std::span<const Doc> docs) { end = std::ranges::copy(docs, end).out; });
    return static_cast<size_t>(end - out);
  }

  void mark(Window window, uint64_t* bits) override {
    for_each_run(window, [&](std::span<const Doc> docs) {
      kernels.set_bits(docs.data(), docs.size(), bits, window.begin);
    });
  }

  size_t filter(Doc* docs, size_t count) override {
    size_t kept = 0;
    for_each_block({docs, count}, Part::docs,
                   [&](uint32_t /*block*/, std::span<const Doc> own, std::span<const Doc> slice) {
                     kept += kernels.intersect(slice.data(), slice.size(), own.data(), own.size(),
                                               docs + kept);
                   });
    return kept;
  }

  const uint8_t* locate(std::span<const Doc> docs, const uint8_t** lists) override {
    const uint8_t* limit = nullptr;
    for_each_block(docs, Part::lists,
                   [&](uint32_t block, std::span<const Doc> own, std::span<const Doc> slice) {
                     const Bytes bytes = list_.lists(block, block + 1);
                     limit = std::max(limit, bytes.data() + bytes.size());
                     kernels.locate_in_block(own.data(), own.size(), bytes.data(),
                                             bytes.data() + bytes.size(), slice.data(),
                                             slice.size(), lists);
                     lists += slice.size();
                   });
    return limit;
  }

private:
  static constexpr uint8_t kRooms = 3;
  static constexpr uint32_t kNoBlock = UINT32_MAX;

  uint32_t find(Doc doc) const { return list_.find(doc, loaded_); }

  // Newest first, a window ends in the block with which the one before began. So the last two
  // blocks that began a call are kept, beside the one in use.
  std::span<const Doc> load(uint32_t block, bool begins_call = true) {
    loaded_ = block;
    for (uint8_t i = 0; i < kRooms; ++i) {
      if (blocks_[i] != block) continue;
      if (begins_call && i < 2) newest_ = i;
      return docs_[i];
    }
    const uint8_t room = begins_call ? newest_ ^= 1 : 2;
    blocks_[room] = kNoBlock;
    docs_[room] = list_.docs(block, rooms_[room].data());
    blocks_[room] = block;
    return docs_[room];
  }

  // The walk may be going either way, and the processor foresees only the way up.
  uint32_t find_first(Doc doc) const {
    const uint32_t block = find(doc);
    list_.prefetch(block - 1, Part::docs);
    return block;
  }

  // Visits the term's documents within the window, a block at a time.
  template <class Visit> void for_each_run(Window window, Visit visit) {
    const uint32_t first = find_first(window.begin);
    for (uint32_t block = first; block < list_.blocks(); ++block) {
      list_.prefetch(block + 1, Part::docs);
      std::span<const Doc> docs = load(block, block == first);
      docs = docs.subspan(count_below(docs, window.begin));
      visit(docs.first(count_below(docs, window.end)));
      if (list_.last_of(block) + 1 >= window.end) return;
    }
  }

  // Splits `docs` by the block that might hold them, and visits each with that block's own. Several
  // blocks are found and fetched before any is read, so that their cache misses overlap.
  template <class Visit> void for_each_block(std::span<const Doc> docs, Part needed, Visit visit) {
    struct Slice {
      uint32_t block;
      uint32_t size;
    };
    std::array<Slice, 16> slices;
    const uint32_t first = find_first(docs.front());
    for (uint32_t block = first; block < list_.blocks();) {
      size_t count = 0;
      for (std::span<const Doc> rest = docs; count < slices.size() && block < list_.blocks();) {
        const size_t size = count_below(rest, list_.last_of(block) + 1);
        slices[count++] = {block, static_cast<uint32_t>(size)};
        list_.prefetch(block, needed);
        rest = rest.subspan(size);
        block = rest.empty() ? list_.blocks() : list_.find(rest.front(), block);
      }
      for (const Slice slice : std::span(slices.data(), count)) {
        visit(slice.block, load(slice.block, slice.block == first), docs.first(slice.size));
        docs = docs.subspan(slice.size);
      }
    }
  }

  codec::BlockList list_;
  uint32_t loaded_;
  uint8_t newest_ = 0;
  std::array<uint32_t, kRooms> blocks_{kNoBlock, kNoBlock, kNoBlock};
  std::array<std::span<const Doc>, kRooms> docs_;
  std::array<std::array<Doc, codec::kBlockDocs + 1 + kPadding / sizeof(Doc)>, kRooms> rooms_;
};

} // namespace

TermMatcher* open_list(const Context& context, const codec::Postings& postings) {
  return context.nodes.make<ListMatcher>(context, postings);
}

TermMatcher* open_term(const Context& context, const codec::Postings& postings) {
  if (postings.count == 0) return nullptr;
  return postings.is_dense() ? open_bitmap(context, postings) : open_list(context, postings);
}

} // namespace rockchuck::match
