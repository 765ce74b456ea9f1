#include "wire/page_cursor.h"

#include <charconv>

namespace rockchuck::wire {
namespace {

constexpr int kBase = 36;
constexpr char kSeparator = '-';

} // namespace

std::string PageCursor::encode(uint64_t context) const {
  const uint64_t tag = mix(mix(mix(mix(context, after.id), after.value), end), context);
  std::string text;
  for (const uint64_t number : {after.id, after.value, kEndOfIds - end, tag}) {
    std::array<char, 16> digits{};
    if (!text.empty()) text += kSeparator;
    text.append(digits.data(),
                std::to_chars(digits.data(), digits.data() + digits.size(), number, kBase).ptr);
  }
  return text;
}

PageCursor PageCursor::decode(std::string_view text, uint64_t context) {
  std::array<uint64_t, 3> numbers{};
  std::string_view rest = text;
  for (uint64_t& number : numbers) {
    std::from_chars(rest.data(), rest.data() + rest.size(), number, kBase);
    rest.remove_prefix(rest.find(kSeparator) + 1);
  }
  const PageCursor cursor{{numbers[1], numbers[0]}, kEndOfIds - numbers[2]};
  if (cursor.encode(context) != text) {
    fail(Code::parse, "The cursor " + quote(text) +
                          " was not made by this index for this query and order. Pass a page's "
                          "`next` unchanged, or leave the cursor out to start again.");
  }
  return cursor;
}

} // namespace rockchuck::wire
