// A cursor is a list of numbers in base 36: the id, the end, each value, and the tag. A value is
// the size of its text plus one, or 0 if it is missing; its head; and its text, 8 bytes a number.
#include "search/page_cursor.h"

#include <charconv>

namespace rockchuck::search {
namespace {

constexpr int kBase = 36;
constexpr char kSeparator = '-';

} // namespace

std::string PageCursor::encode(uint64_t context, const Ordering& ordering) const {
  std::string text;
  uint64_t tag = context;
  const auto put = [&](uint64_t number) {
    std::array<char, 16> digits{};
    if (!text.empty()) text += kSeparator;
    text.append(digits.data(),
                std::to_chars(digits.data(), digits.data() + digits.size(), number, kBase).ptr);
    tag = mix(tag, number);
  };
  put(after.id);
  put(kEndOfIds - end);
  for (size_t i = 0; i < after.values.size(); ++i) {
    const SortValue& value = after.values[i];
    // A reindex may change a field's kind, and with it what the value means.
    if (!value.is_missing) tag = mix(tag, static_cast<uint8_t>(ordering.fields[i].kind));
    put(value.is_missing ? 0 : value.text.size() + 1);
    put(value.head);
    for (size_t at = 0; at < value.text.size(); at += 8) put(load_head(value.text.substr(at)));
  }
  put(mix(tag, context));
  return text;
}

PageCursor PageCursor::decode(std::string_view text, uint64_t context, const Ordering& ordering,
                              Arena& arena) {
  std::string_view rest = text;
  const auto take = [&] {
    uint64_t number = 0;
    std::from_chars(rest.data(), rest.data() + rest.size(), number, kBase);
    rest.remove_prefix(rest.find(kSeparator) + 1);
    return number;
  };
  const std::span<SortValue> values = arena.array<SortValue>(ordering.fields.size());
  const PageCursor cursor{{values, take()}, kEndOfIds - take()};
  for (SortValue& value : values) {
    const uint64_t size = std::min(take(), uint64_t{kSortedTextBytes + 1});
    value = {take(), size == 0};
    if (size <= 1) continue;
    const std::span<uint64_t> words = arena.array<uint64_t>(divide_up(size - 1, 8));
    std::ranges::generate(words, take);
    value.text = text_of(bytes_of<uint64_t>(words)).substr(0, size - 1);
  }
  // Whatever was malformed does not come out the same again.
  if (cursor.encode(context, ordering) != text) {
    fail(Code::parse, "The cursor " + quote(text) +
                          " was not made by this index for this query and order. Pass a page's "
                          "`next` unchanged, or leave the cursor out to start again.");
  }
  return cursor;
}

} // namespace rockchuck::search
