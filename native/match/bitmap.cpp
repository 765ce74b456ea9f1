#include "match/term.h"
#include "simd/kernels.h"

namespace rockchuck::match {
namespace {

using simd::kernels;

// The last word is kept apart, less its bits past the last document: in a live segment a writer may
// be setting those.
class BitmapMatcher final : public TermMatcher {
public:
  BitmapMatcher(const Context& context, const codec::Postings& postings)
      : TermMatcher(context, {.extent = {},
                              .most = postings.count,
                              .density = static_cast<float>(postings.count) /
                                         static_cast<float>(context.docs),
                              .exact = true,
                              .dense = true}),
        list_(postings), last_(postings.last), tail_(last_ & ~63U) {
    estimate_.extent = Window::covering(list_.base(), last_);
    tail_bits_ = __atomic_load_n(list_.words(tail_, tail_ + 64), __ATOMIC_RELAXED) &
                 ~uint64_t{0} >> (63 - last_ % 64);
  }

  size_t collect(Window window, Doc* out) override {
    size_t count = 0;
    for_each_part(window, [&](Window part, const uint64_t* own) {
      count += kernels.list_bits(own, part.words(), part.begin, out + count);
    });
    return count;
  }

  size_t count(Window window) override {
    size_t count = 0;
    for_each_part(window, [&](Window part, const uint64_t* own) {
      count += kernels.popcount(own, part.words());
    });
    return count;
  }

  void mark(Window window, uint64_t* bits) override { combine(window, bits, kernels.or_bits); }

  void mask(Window window, uint64_t* bits, bool keep_matches) override {
    combine(window, bits, keep_matches ? kernels.and_bits : kernels.and_not_bits);
    if (!keep_matches) return;
    const auto word_of = [&](Doc doc) {
      return bits + (std::clamp(doc, window.begin, window.end) - window.begin) / 64;
    };
    std::fill(bits, word_of(estimate_.extent.begin), 0);
    std::fill(word_of(estimate_.extent.end), bits + window.words(), 0);
  }

  size_t filter(Doc* docs, size_t count) override { return keep(docs, count, true); }
  size_t exclude(Doc* docs, size_t count) override { return keep(docs, count, false); }

  const uint8_t* locate(std::span<const Doc> docs, const uint8_t** lists) override {
    list_.touch_positions(docs.front(), docs.back());
    const Arena::Scope scope(scratch_);
    if (const Doc base = list_.base()) {
      const std::span<Doc> from_base = scratch_.array<Doc>(docs.size());
      std::ranges::transform(docs, from_base.begin(), [base](Doc doc) { return doc - base; });
      docs = from_base;
    }
    const Bytes bytes = list_.lists();
    kernels.locate_in_bitmap(list_.bits(), list_.stripes(), bytes.data(),
                             bytes.data() + bytes.size(), docs.data(), docs.size(), lists);
    return bytes.data() + bytes.size();
  }

private:
  template <class Visit> void for_each_part(Window window, Visit visit) const {
    const Window body = window.within({list_.base(), tail_});
    if (!body.empty()) visit(body, list_.words(body.begin, body.end));
    if (window.begin <= tail_ && tail_ < window.end) visit(Window{tail_, tail_ + 64}, &tail_bits_);
  }

  void combine(Window window, uint64_t* bits, void (*kernel)(uint64_t*, const uint64_t*, size_t)) {
    for_each_part(window, [&](Window part, const uint64_t* own) {
      kernel(bits + (part.begin - window.begin) / 64, own, part.words());
    });
  }

  size_t keep(Doc* docs, size_t count, bool matches) const {
    const size_t begin = count_below({docs, count}, list_.base());
    const size_t end = count_below({docs, count}, last_ + 1);
    size_t kept = 0;
    if (begin < end) {
      const Window window = Window::covering(docs[begin], docs[end - 1]);
      // The kernel's stores wait for each of its loads, so it would take cache misses one by one.
      for (size_t i = begin; i < end; i += 4)
        __builtin_prefetch(list_.bits() + (docs[i] - list_.base()) / 64);
      kept = kernels.keep_by_bit(docs + begin, end - begin, list_.words(window.begin, window.end),
                                 window.begin, matches);
    }
    if (matches) {
      if (begin > 0) std::copy_n(docs + begin, kept, docs);
      return kept;
    }
    if (begin + kept < end) std::copy(docs + end, docs + count, docs + begin + kept);
    return begin + kept + count - end;
  }

  codec::DenseList list_;
  Doc last_;
  Doc tail_;
  uint64_t tail_bits_;
};

class AllMatcher final : public Matcher {
public:
  explicit AllMatcher(const Context& context)
      : Matcher(context, {.extent = Window::covering(0, context.docs - 1),
                          .most = context.docs,
                          .density = 1,
                          .exact = true,
                          .dense = true}) {}

  size_t filter(Doc* /*docs*/, size_t count) override { return count; }

  void mark(Window window, uint64_t* bits) override {
    const Doc size = std::clamp(estimate_.most, window.begin, window.end) - window.begin;
    std::fill_n(bits, size / 64, ~uint64_t{0});
    if (size % 64 != 0) bits[size / 64] |= (uint64_t{1} << size % 64) - 1;
  }
};

} // namespace

TermMatcher* open_bitmap(const Context& context, const codec::Postings& postings) {
  return context.nodes.make<BitmapMatcher>(context, postings);
}

codec::Postings postings_of_bits(std::span<const uint64_t> bits, Doc docs) {
  return {.count = static_cast<Doc>(kernels.popcount(bits.data(), bits.size())),
          .last = std::min(static_cast<Doc>(bits.size() * 64), docs) - 1,
          .shape = codec::Postings::Shape::bitmap,
          .docs = bytes_of(bits)};
}

Matcher* everything(const Context& context) {
  return context.docs == 0 ? nullptr : context.nodes.make<AllMatcher>(context);
}

} // namespace rockchuck::match
