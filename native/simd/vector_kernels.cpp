#include "simd/vector_kernels.h"

#if defined(__x86_64__) || defined(__aarch64__)

#include "simd/scalar.h"
#include "simd/vector_bits.h"
#include "simd/vector_crc.h"
#include "simd/vector_docs.h"
#include "simd/vector_locate.h"
#include "simd/vector_phrase.h"
#include "simd/vector_text.h"

const rockchuck::simd::Kernels* rockchuck::simd::vector_kernels() {
  using namespace vectors;
  static const Kernels version{
      .name = kName,
      .crc32c = has_crc() ? crc32c : scalar::crc32c,
      .narrow_ascii = narrow_ascii,
      .classify_text = classify_text,
      .unpack = unpack,
      .sum_gaps = sum_gaps,
      .intersect = intersect,
      .keep_by_bit = keep_by_bit,
      .set_bits = set_bits,
      .list_bits = list_bits,
      .popcount = popcount,
      .or_bits = merge_bits<Merge::either>,
      .and_bits = merge_bits<Merge::both>,
      .and_not_bits = merge_bits<Merge::first_only>,
      .skip_lists = skip_lists,
      .locate_in_block = locate_in_block,
      .locate_in_bitmap = locate_in_bitmap,
      .keep_phrases = keep_phrases,
  };
  return has_vectors() ? &version : nullptr;
}

#else

const rockchuck::simd::Kernels* rockchuck::simd::vector_kernels() {
  return nullptr;
}

#endif
