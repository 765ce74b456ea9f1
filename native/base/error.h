// The one exception type of the core. Its code becomes the `code` of a RockchuckError.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace rockchuck {

// `misuse` becomes a TypeError; `aborted` answers a cancelled task.
enum class Code : uint8_t {
  busy,
  closed,
  corrupt,
  io,
  limit,
  mismatch,
  not_found,
  parse,
  read_only,
  version,
  misuse,
  aborted,
  timeout
};

class Error : public std::runtime_error {
public:
  Error(Code code, const std::string& message, std::optional<size_t> entry = std::nullopt)
      : std::runtime_error(message), code_(code), entry_(entry) {}
  Code code() const { return code_; }
  // Which of a request's entries was refused.
  std::optional<size_t> entry() const { return entry_; }
  // Whether it is about the input, and not about the machine or the index.
  bool is_refusal() const {
    return code_ == Code::mismatch || code_ == Code::limit || code_ == Code::misuse;
  }

private:
  Code code_;
  std::optional<size_t> entry_;
};

std::string_view name_of(Code code);

[[noreturn]] void fail(Code code, const std::string& message);
[[noreturn]] void fail_corrupt(std::string_view file, std::string_view what);
[[noreturn]] void fail_limit(std::string_view what, size_t limit, std::string_view unit);

// An error as a value, to be kept or passed to another thread.
struct Failure {
  Code code;
  std::string message;
  std::optional<size_t> entry{};

  // Describes the exception being handled.
  static Failure current();
  static Failure closed() {
    return {Code::closed, "The index is closed. Open it again to use it."};
  }
};

// For work that has no caller to throw to. The failure is still somebody's to report.
template <class Work> [[nodiscard]] std::optional<Failure> failure_of(Work work) {
  try {
    work();
    return std::nullopt;
  } catch (const std::exception&) {
    return Failure::current();
  }
}

// A user's text in quotes, shortened and with control characters escaped, for a message.
std::string quote(std::string_view text);

} // namespace rockchuck
