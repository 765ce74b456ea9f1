// Reading a request. Anything malformed is a MISUSE error; nothing is read out of bounds.
#pragma once

#include <optional>

#include "base/arena.h"
#include "base/error.h"
#include "base/ids.h"
#include "wire/protocol.generated.h"

namespace rockchuck::wire {

[[noreturn]] void fail_malformed();

inline OpKind kind_of(Op op) {
  return kOpKinds[static_cast<uint8_t>(op)];
}

// Strings become WTF-8 in the arena that is passed, and so are followed by padding.
class Request {
public:
  Request(std::span<const double> numbers, std::u16string_view text)
      : numbers_(numbers), text_(text) {}

  double number() {
    if (numbers_.empty()) fail_malformed();
    const double value = numbers_.front();
    numbers_ = numbers_.subspan(1);
    return value;
  }
  // Clamped to between 0 and kEndOfIds, which stands for Infinity.
  uint64_t natural() {
    const double value = number();
    if (!(value > 0)) return 0;
    return value < static_cast<double>(kEndOfIds)
               ? static_cast<uint64_t>(static_cast<int64_t>(value))
               : kEndOfIds;
  }
  bool flag() { return number() != 0; }
  std::optional<bool> optional_flag() { return flag() ? std::optional(flag()) : std::nullopt; }
  template <class Enum> Enum choice() {
    return static_cast<Enum>(std::min<uint64_t>(natural(), 255));
  }
  Op op() {
    const uint64_t value = natural();
    if (value >= kOpKinds.size()) fail_malformed();
    return static_cast<Op>(value);
  }
  // Of things that each take at least one number.
  size_t count() {
    const uint64_t value = natural();
    if (value > numbers_.size()) fail_malformed();
    return value;
  }

  std::string_view string(Arena& arena);
  std::optional<std::string_view> optional_string(Arena& arena) {
    return flag() ? std::optional(string(arena)) : std::nullopt;
  }
  std::span<std::string_view> strings(Arena& arena);
  std::optional<std::vector<std::string>> optional_names(Arena& arena);
  // Encoded as in segment/key.h.
  std::string_view key(Arena& arena);
  std::optional<std::string_view> optional_key(Arena& arena) {
    return flag() ? std::optional(key(arena)) : std::nullopt;
  }

  // What has not been read.
  std::span<const double> numbers() const { return numbers_; }
  std::u16string_view text() const { return text_; }

private:
  std::span<const double> numbers_;
  std::u16string_view text_;
};

// A copy of the rest of a request, for another thread.
class SavedRequest {
public:
  explicit SavedRequest(const Request& request)
      : numbers_(request.numbers().begin(), request.numbers().end()), text_(request.text()) {}

  Request open() const { return {numbers_, text_}; }

private:
  std::vector<double> numbers_;
  std::u16string text_;
};

} // namespace rockchuck::wire
