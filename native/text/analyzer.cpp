#include "text/analyzer.h"

#include "base/deadline.h"
#include "base/limits.h"
#include "simd/kernels.h"

namespace rockchuck::text {
namespace {

constexpr uint32_t kWordBits = 64;
constexpr uint64_t kAllBits = ~uint64_t{0};

// Leaving the scanner and coming back costs about as much as scanning this much ASCII.
constexpr uint32_t kShortestAsciiPart = 16;
// A part ends at the first separator past this length, so that the scanner's buffers stay small.
constexpr uint32_t kLongPart = 4096;
constexpr int kMostlySpecial = kWordBits / 2;

uint64_t bits_from(uint32_t position) {
  return kAllBits << position % kWordBits;
}

bool has_bit(const Array<uint64_t>& bits, uint32_t position) {
  return (bits[position / kWordBits] >> position % kWordBits & 1) != 0;
}

// The first set bit at or after `from` in the bitmap that `word_at` gives, or else `size`.
template <class WordAt> uint32_t next_bit(uint32_t from, uint32_t size, WordAt word_at) {
  uint32_t word = from / kWordBits;
  uint64_t bits = word_at(word) & bits_from(from);
  while (bits == 0) {
    if (++word > size / kWordBits) return size;
    bits = word_at(word);
  }
  return word * kWordBits + static_cast<uint32_t>(std::countr_zero(bits));
}

[[noreturn, gnu::cold]] void fail_too_long(size_t size) {
  fail(Code::limit, "a text of " + std::to_string(size) + " bytes is over the limit of " +
                        std::to_string(limits::kDocumentBytes));
}

} // namespace

Tokens Analyzer::split(Bytes text, bool with_sources) {
  if (text.size() > limits::kDocumentBytes) fail_too_long(text.size());
  size_ = static_cast<uint32_t>(text.size());
  tokens_.folded.clear();
  tokens_.extents.clear();
  tokens_.sources.clear();

  const size_t words = size_ / kWordBits + 1;
  word_bits_.resize(words);
  special_bits_.resize(words);
  word_bits_.back() = special_bits_.back() = 0;
  simd::kernels.classify_text(text.data(), size_, tokens_.folded.extend(size_), word_bits_.data(),
                              special_bits_.data());

  for (uint32_t done = 0; done < size_;) {
    const uint32_t special = next_needing_unicode(text, done);
    if (special == size_) {
      add_ascii_words({done, size_}, with_sources);
      break;
    }
    const Extent part = unicode_part(text, special, done);
    if (done < part.begin) add_ascii_words({done, part.begin}, with_sources);
    Deadline::check();
    scanner_.scan(text.data(), part, with_sources, tokens_);
    done = part.end;
  }
  return {text_of(tokens_.folded.view()).data(), tokens_.extents.view(), tokens_.sources.view()};
}

// A word begins and ends where the word bits change, so the list of changes is the list of extents.
void Analyzer::add_ascii_words(Extent part, bool with_sources) {
  const uint32_t first = part.begin / kWordBits;
  const uint32_t count = part.end / kWordBits - first + 1;
  const uint64_t* const words = word_bits_.data() + first;
  uint64_t* const edges = edge_bits_.room(count);
  const uint64_t last_mask = ~bits_from(part.end);
  uint64_t mask = bits_from(part.begin);
  uint64_t carry = 0;
  for (uint32_t i = 0; i < count; ++i, mask = kAllBits) {
    const uint64_t bits = words[i] & mask & (i + 1 == count ? last_mask : kAllBits);
    edges[i] = bits ^ (bits << 1 | carry);
    carry = bits >> (kWordBits - 1);
  }
  Extent* const extents = tokens_.extents.room((part.end - part.begin + 1) / 2);
  const size_t found =
      simd::kernels.list_bits(edges, count, first * kWordBits, &extents->begin) / 2;
  tokens_.extents.resize(tokens_.extents.size() + found);
  if (with_sources) tokens_.sources.append({extents, found});
}

uint32_t Analyzer::next_special(uint32_t from) const {
  return next_bit(from, size_, [this](uint32_t word) { return special_bits_[word]; });
}

// Passes over each '+' and '#' that does not follow a word of one byte: those only separate.
uint32_t Analyzer::next_needing_unicode(Bytes text, uint32_t from) const {
  uint32_t at = next_special(from);
  for (; at < size_ && text[at] < 0x80; at = next_special(at + 1)) {
    if (at >= 1 && has_bit(word_bits_, at - 1) && (at == 1 || !has_bit(word_bits_, at - 2))) break;
  }
  return at;
}

// From the plain separator before `special` to the first one that enough ASCII follows.
Extent Analyzer::unicode_part(Bytes text, uint32_t special, uint32_t floor) const {
  uint32_t begin = special;
  while (begin > floor && (has_bit(word_bits_, begin - 1) || has_bit(special_bits_, begin - 1))) {
    --begin;
  }
  // It may be the first half of a keycap.
  if (begin > floor && text[begin - 1] == '*') --begin;

  const auto separators = [this](uint32_t word) {
    return ~(word_bits_[word] | special_bits_[word]);
  };
  // Text in another script is crossed a whole word of the bitmap at a time.
  for (uint32_t word = special / kWordBits + 1; word <= size_ / kWordBits; ++word) {
    if (std::popcount(special_bits_[word]) < kMostlySpecial || special - begin >= kLongPart) break;
    special = next_special(word * kWordBits);
  }
  for (;;) {
    const uint32_t end = next_bit(special, size_, separators);
    special = next_special(end);
    const bool ascii_follows = special == size_ || special - end >= kShortestAsciiPart;
    if (ascii_follows || end - begin >= kLongPart) return {begin, end};
  }
}

} // namespace rockchuck::text
