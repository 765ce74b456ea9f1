#include "codec/symbol_training.h"

#include <numeric>
#include <vector>

namespace rockchuck::codec {
namespace {

constexpr size_t kMinSampleBytes = size_t{128} << 10;
constexpr size_t kMaxSampleBytes = size_t{1} << 20;
constexpr size_t kSampleShare = 6;
// The last quarter of the table is kept for pieces with this many uses, as the short ones come
// last.
constexpr uint32_t kManyUses = 64;

// Counts pieces in a hash table that is at most half full. Where few repeat, as in base64, its last
// places are kept for pairs of bytes, and then new pieces are left out.
class PieceCounter {
public:
  explicit PieceCounter(size_t sample_bytes)
      : slots_(std::bit_ceil(sample_bytes / 4 + 4096)),
        shift_(std::countl_zero(slots_.size() - 1)) {
    entries_.room(slots_.size() / 2);
    entries_.push_back({});
    for (uint64_t byte = 0; byte < 256; ++byte) add(Piece::of_byte(byte).bytes(), 1, 1);
  }

  // Reads past the end of the piece, as far as Piece::at does.
  [[gnu::always_inline]] void add(const uint8_t* bytes, uint32_t length, uint32_t uses) {
    if (length > kMaxSymbolBytes) return add_parts(bytes, length, uses);
    const Piece piece = Piece::at(bytes, length);
    size_t slot = piece.hash() >> shift_;
    for (; slots_[slot] != 0; slot = (slot + 1) & (slots_.size() - 1)) {
      Symbol& entry = entries_[slots_[slot]];
      if (entry.piece == piece) {
        entry.uses += uses;
        return;
      }
    }
    if (entries_.size() >= slots_.size() * 3 / 8) {
      if (length > 2) return add_parts(bytes, length, uses);
      if (entries_.size() == slots_.size() / 2) return;
    }
    slots_[slot] = static_cast<uint32_t>(entries_.size());
    by_length_[length].push_back(slots_[slot]);
    entries_.push_back({piece, uses});
  }

  // Longest first, a piece that is too rare hands its uses to the parts that will spell it.
  Array<Symbol> frequent(uint32_t min_uses) {
    Array<Symbol> symbols;
    for (uint32_t length = kMaxSymbolBytes; length > 0; --length) {
      for (const uint32_t number : by_length_[length]) {
        const Symbol& entry = entries_[number];
        const bool has_room = symbols.size() < kMaxSymbols - 256;
        const uint32_t needed = symbols.size() < kMaxSymbols / 4 * 3 ? min_uses : kManyUses;
        if (length == 1 || (entry.uses >= needed && has_room)) {
          symbols.push_back(entry);
        } else {
          add_parts(entry.piece.bytes(), length, entry.uses);
        }
      }
    }
    return symbols;
  }

private:
  [[gnu::noinline]] void add_parts(const uint8_t* bytes, uint32_t length, uint32_t uses) {
    const uint32_t split = split_point(bytes, length);
    add(bytes, split, uses);
    add(bytes + split, length - split, uses);
  }

  std::vector<uint32_t> slots_; // 0 is empty
  int shift_;
  Array<Symbol> entries_; // never moves
  std::array<Array<uint32_t>, kMaxSymbolBytes + 1> by_length_;
};

// Counts the first kWindowBytes of every `stride` bytes of the texts laid end to end.
void count_sample(std::span<const Bytes> texts, size_t stride, PieceCounter& counter) {
  std::array<uint8_t, kWindowBytes + kPadding> window{};
  std::array<Cut, kWindowBytes> cuts{};
  size_t phase = 0;
  for (Bytes text : texts) {
    while (!text.empty()) {
      const bool is_sampled = phase < kWindowBytes;
      const size_t size = std::min(text.size(), (is_sampled ? kWindowBytes : stride) - phase);
      if (is_sampled) {
        std::copy_n(text.data(), size, window.data());
        for (const Cut cut :
             std::span(cuts.data(), cut_window({window.data(), size}, cuts.data()))) {
          counter.add(window.data() + cut.begin, cut.length, 1);
        }
      }
      text = text.subspan(size);
      phase = phase + size == stride ? 0 : phase + size;
    }
  }
}

// A radix sort: stable, so that every standard library gives the same table.
void sort_by_uses(Array<Symbol>& symbols) {
  Array<Symbol> sorted;
  sorted.resize(symbols.size());
  for (unsigned shift = 0; shift < 24; shift += 8) {
    const auto digit = [shift](const Symbol& symbol) { return ~symbol.uses >> shift & 0xff; };
    std::array<uint32_t, 256> starts{};
    for (const Symbol& symbol : symbols) ++starts[digit(symbol)];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
    for (const Symbol& symbol : symbols) sorted[starts[digit(symbol)]++] = symbol;
    std::swap(symbols, sorted);
  }
}

} // namespace

Array<Symbol> choose_symbols(std::span<const Bytes> texts) {
  size_t total = 0;
  for (const Bytes text : texts) total += text.size();
  const size_t sample_bytes =
      std::min(total, std::clamp(total / kSampleShare, kMinSampleBytes, kMaxSampleBytes));

  PieceCounter counter(sample_bytes);
  if (total > 0) count_sample(texts, total * kWindowBytes / sample_bytes, counter);
  // Two uses repay a symbol only if they promise more outside the sample.
  Array<Symbol> symbols = counter.frequent(sample_bytes > total / 3 ? 3 : 2);
  sort_by_uses(symbols);
  return symbols;
}

} // namespace rockchuck::codec
