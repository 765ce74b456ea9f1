#include "match/matcher.h"

#include "simd/kernels.h"

namespace rockchuck::match {

using simd::kernels;

Window Matcher::narrow(Window window, Order /*order*/) {
  return window.within(estimate_.extent);
}

uint64_t* Matcher::clear_bits(Window window) {
  auto* bits = scratch_.buffer<uint64_t>(window.words());
  std::fill_n(bits, window.words(), 0);
  return bits;
}

size_t Matcher::collect(Window window, Doc* out) {
  const Arena::Scope scope(scratch_);
  uint64_t* bits = clear_bits(window);
  mark(window, bits);
  return kernels.list_bits(bits, window.words(), window.begin, out);
}

void Matcher::mark(Window window, uint64_t* bits) {
  const Arena::Scope scope(scratch_);
  Doc* docs = scratch_.buffer<Doc>(window.size());
  kernels.set_bits(docs, collect(window, docs), bits, window.begin);
}

void Matcher::mask(Window window, uint64_t* bits, bool keep_matches) {
  const Arena::Scope scope(scratch_);
  uint64_t* matches = clear_bits(window);
  mark(window, matches);
  (keep_matches ? kernels.and_bits : kernels.and_not_bits)(bits, matches, window.words());
}

size_t Matcher::exclude(Doc* docs, size_t count) {
  const Arena::Scope scope(scratch_);
  Doc* matches = scratch_.buffer<Doc>(count);
  std::copy_n(docs, count, matches);
  return remove_subset(docs, count, {matches, filter(matches, count)});
}

size_t Matcher::count(Window window) {
  const Arena::Scope scope(scratch_);
  if (!estimate_.dense) return collect(window, scratch_.buffer<Doc>(window.size()));
  uint64_t* bits = clear_bits(window);
  mark(window, bits);
  return kernels.popcount(bits, window.words());
}

size_t Matcher::filter_by_bits(Doc* docs, size_t count) {
  const Arena::Scope scope(scratch_);
  const Window window = Window::covering(docs[0], docs[count - 1]);
  uint64_t* bits = clear_bits(window);
  mark(window, bits);
  return kernels.keep_by_bit(docs, count, bits, window.begin, true);
}

size_t remove_subset(Doc* docs, size_t count, std::span<const Doc> subset) {
  if (subset.empty()) return count;
  size_t kept = 0;
  size_t at = 0;
  for (const Doc removed : subset) {
    for (; at < count && docs[at] < removed; ++at) docs[kept++] = docs[at];
    ++at;
  }
  for (; at < count; ++at) docs[kept++] = docs[at];
  return kept;
}

} // namespace rockchuck::match
