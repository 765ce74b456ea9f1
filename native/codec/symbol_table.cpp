#include "codec/symbol_table.h"

#include "codec/symbol_training.h"

namespace rockchuck::codec {
namespace {

constexpr size_t kMaxBuckets = 255;
constexpr uint8_t kVerbatim = 255;
constexpr size_t kHeaderBytes = 256 * sizeof(uint32_t);
// The decoder copies this much of every symbol: more than a shape can state.
constexpr size_t kCopyBytes = 16;
constexpr unsigned kSlotBits = 17;

constexpr uint32_t width_of(uint32_t shape) {
  return shape >> 4 & 0xf;
}

constexpr uint32_t length_of(uint32_t shape) {
  return shape & 0xf;
}

constexpr size_t slot_of(const Piece& piece) {
  return piece.hash() >> (64 - kSlotBits);
}

// Splitting ends because every single byte is found.
constexpr bool single_bytes_have_own_slots() {
  std::array<size_t, 256> slots{};
  for (uint64_t byte = 0; byte < slots.size(); ++byte) slots[byte] = slot_of(Piece::of_byte(byte));
  std::ranges::sort(slots);
  return std::ranges::adjacent_find(slots) == slots.end();
}
static_assert(single_bytes_have_own_slots());
static_assert(kMaxSymbols <= 1U << width_of(0xff) && kMaxSymbolBytes <= length_of(0xff));

// The symbols of one length, most used first, and the running total of their uses.
struct LengthClass {
  std::vector<uint16_t> numbers;
  std::vector<uint32_t> totals{0};
};
using LengthClasses = std::array<LengthClass, kMaxSymbolBytes>;

// Deals the symbols into the widest buckets that are used at most `limit` times, or hold just one.
// Stops early, returning false, if that takes too many buckets.
template <class Visit> bool deal(const LengthClasses& classes, uint32_t limit, Visit visit) {
  size_t bucket = 0;
  for (const auto& [numbers, totals] : classes) {
    for (size_t first = 0; first < numbers.size(); ++bucket) {
      if (bucket == kMaxBuckets) return false;
      const size_t left = numbers.size() - first;
      const auto size_at = [left](unsigned width) { return std::min(size_t{1} << width, left); };
      unsigned width = 0;
      while (size_at(width) < left && totals[first + size_at(width + 1)] - totals[first] <= limit) {
        ++width;
      }
      visit(bucket, width, std::span(numbers).subspan(first, size_at(width)));
      first += size_at(width);
    }
  }
  return true;
}

uint32_t lowest_limit(const LengthClasses& classes) {
  uint32_t low = 0;
  uint32_t high = UINT32_MAX >> 1;
  while (low < high) {
    const uint32_t middle = (low + high) / 2;
    if (deal(classes, middle, [](auto...) {})) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return high;
}

} // namespace

SymbolEncoder::SymbolEncoder(std::span<const Bytes> texts) : slots_(size_t{1} << kSlotBits) {
  Array<Symbol> symbols = choose_symbols(texts);
  keep_findable(symbols);
  lay_out(symbols.view());
}

// A search probes one slot. Of the symbols that share one, only the most used stays.
void SymbolEncoder::keep_findable(Array<Symbol>& symbols) {
  constexpr uint16_t kReserved = UINT16_MAX;
  for (uint64_t byte = 0; byte < 256; ++byte) slots_[slot_of(Piece::of_byte(byte))] = kReserved;
  // Number 0, in the empty slots, matches nothing.
  pieces_.room(symbols.size() + 1);
  pieces_.push_back({});
  size_t kept = 0;
  for (const Symbol symbol : symbols) {
    uint16_t& slot = slots_[slot_of(symbol.piece)];
    if (slot != 0 && symbol.piece.length() > 1) continue;
    slot = static_cast<uint16_t>(pieces_.size());
    pieces_.push_back(symbol.piece);
    symbols[kept++] = symbol;
  }
  symbols.resize(kept);
}

void SymbolEncoder::lay_out(std::span<const Symbol> symbols) {
  LengthClasses classes;
  uint16_t number = 0;
  for (const Symbol& symbol : symbols) {
    LengthClass& same_length = classes[symbol.piece.length() - 1];
    same_length.numbers.push_back(++number);
    same_length.totals.push_back(same_length.totals.back() + symbol.uses);
  }
  codes_.resize(pieces_.size());
  codes_[0] = {};
  std::fill_n(table_.extend(kHeaderBytes), kHeaderBytes, 0);
  deal(classes, lowest_limit(classes),
       [this](size_t bucket, unsigned width, std::span<const uint16_t> members) {
         const uint32_t length = pieces_[members[0]].length();
         const auto shape = static_cast<uint8_t>(width << 4 | length);
         store(&table_[bucket * sizeof(uint32_t)],
               static_cast<uint32_t>(table_.size() << 8 | shape));
         uint16_t index = 0;
         for (const uint16_t member : members) {
           codes_[member] = {index++, static_cast<uint8_t>(bucket), shape};
           store(table_.extend(length), pieces_[member]);
         }
       });
}

// Puts the code of each symbol at the place in `codes` where it begins in the window. All pieces
// are looked up before any is split, so that no branch depends on a search and searches overlap.
void SymbolEncoder::find_codes(Bytes window, Code* codes) const {
  const uint8_t* const text = window.data();
  const uint16_t* const slots = slots_.data();
  const Piece* const pieces = pieces_.data();
  const Code* const known = codes_.data();
  std::array<Cut, kWindowBytes> cuts;
  std::array<Cut, kWindowBytes / 2 + 1> missed;
  for (size_t count = cut_window(window, cuts.data()); count > 0;) {
    size_t misses = 0;
    for (const Cut cut : std::span(cuts.data(), count)) {
      const Piece piece = Piece::at(text + cut.begin, cut.length);
      const uint16_t number = slots[slot_of(piece)];
      codes[cut.begin] = known[number];
      missed[misses] = cut;
      misses += pieces[number] == piece ? 0U : 1U;
    }
    count = 0;
    for (const auto [begin, length] : std::span(missed.data(), misses)) {
      const uint32_t split = split_point(text + begin, length);
      cuts[count++] = {begin, split};
      cuts[count++] = {begin + split, length - split};
    }
  }
}

void SymbolEncoder::encode(Bytes text, Buffer& out) const {
  if (text.empty()) return;
  // Each half of the codes takes at most a byte for each byte of text. They grow towards each
  // other, far enough apart for the indexes to be written a word at a time.
  const size_t room = 2 * text.size() + sizeof(uint64_t);
  uint8_t* const begin = out.room(room);
  uint8_t* indexes = begin;
  uint8_t* buckets = begin + room;
  uint64_t bits = 0;
  unsigned bit_count = 0;
  std::array<Code, kWindowBytes> codes;
  for (size_t done = 0; done < text.size(); done += kWindowBytes) {
    const Bytes window = text.subspan(done, std::min(kWindowBytes, text.size() - done));
    find_codes(window, codes.data());
    for (size_t at = 0; at < window.size();) {
      const Code code = codes[at];
      at += length_of(code.shape);
      *--buckets = code.bucket;
      bits |= uint64_t{code.index} << bit_count;
      bit_count += width_of(code.shape);
      store(indexes, bits);
      indexes += bit_count / 8;
      bits >>= bit_count & ~7U;
      bit_count %= 8;
    }
  }
  uint8_t* end = std::copy(buckets, begin + room, indexes + (bit_count > 0 ? 1 : 0));
  if (end > begin + text.size()) {
    end = std::ranges::copy(text, begin).out;
    *end++ = kVerbatim;
  }
  out.resize(static_cast<size_t>(end - out.data()));
}

void decode_symbols(Bytes table, Bytes codes, Buffer& out) {
  if (codes.empty() || table.size() < kHeaderBytes) return;
  if (codes.back() == kVerbatim) return out.append(codes.first(codes.size() - 1));
  size_t bit = 0;
  size_t unread = codes.size(); // the next bucket is the last of these bytes
  while (bit + 8 <= unread * 8) {
    // Room is made in steps, or a long text would reserve several times its size.
    const size_t step = std::min(unread, kWindowBytes);
    const size_t pause = unread - step;
    uint8_t* to = out.room(step * kCopyBytes);
    do {
      const auto entry = load<uint32_t>(&table[codes[--unread] * sizeof(uint32_t)]);
      const uint32_t index =
          load<uint32_t>(&codes[bit / 8]) >> bit % 8 & ((1U << width_of(entry)) - 1);
      bit += width_of(entry);
      const size_t offset = std::min<size_t>((entry >> 8) + index * length_of(entry), table.size());
      std::memcpy(to, table.data() + offset, kCopyBytes);
      to += length_of(entry);
    } while (unread > pause && bit + 8 <= unread * 8);
    out.resize(static_cast<size_t>(to - out.data()));
  }
}

} // namespace rockchuck::codec
