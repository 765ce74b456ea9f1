#include "base/error.h"

#include <array>

namespace rockchuck {

std::string_view name_of(Code code) {
  static constexpr std::array<std::string_view, 13> kNames = {
      "BUSY",  "CLOSED",    "CORRUPT", "IO",     "LIMIT",   "MISMATCH", "NOT_FOUND",
      "PARSE", "READ_ONLY", "VERSION", "MISUSE", "ABORTED", "TIMEOUT"};
  return kNames.at(static_cast<size_t>(code));
}

void fail(Code code, const std::string& message) {
  throw Error(code, message);
}

void fail_corrupt(std::string_view file, std::string_view what) {
  fail(Code::corrupt, std::string(file) + " is damaged: " + std::string(what) +
                          ". Restore the index from a backup, or build it again.");
}

void fail_limit(std::string_view what, size_t limit, std::string_view unit) {
  fail(Code::limit, std::string(what) + " is past the limit of " + std::to_string(limit) + " " +
                        std::string(unit) + ". Shorten or split it.");
}

Failure Failure::current() {
  try {
    throw;
  } catch (const Error& error) {
    return {error.code(), error.what(), error.entry()};
  } catch (const std::bad_alloc&) {
    return {Code::io, "Out of memory (ENOMEM). Free some, or do less in one call."};
  } catch (const std::exception& error) {
    return {Code::io, std::string("The system refused a resource: ") + error.what() + "."};
  }
}

std::string quote(std::string_view text) {
  constexpr size_t kLongest = 80;
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string out = "\"";
  for (size_t i = 0; i < text.size(); ++i) {
    auto byte = static_cast<uint8_t>(text[i]);
    if (i >= kLongest && (byte & 0xc0) != 0x80) return out + "...\"";
    const bool upper_control =
        byte == 0xc2 && i + 1 < text.size() && static_cast<uint8_t>(text[i + 1]) < 0xa0;
    if (upper_control) byte = static_cast<uint8_t>(text[++i]);
    if (upper_control || byte < 0x20 || byte == 0x7f) {
      out += {'\\', 'x', kDigits[byte >> 4], kDigits[byte & 15]};
    } else {
      out += text[i];
    }
  }
  return out + '"';
}

} // namespace rockchuck
