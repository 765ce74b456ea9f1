// Writing the requests of wire/protocol.txt and reading its replies, as the wrapper does.
#pragma once

#include <limits>

#include "text/utf16.h"
#include "wire/reply.h"
#include "wire/request.h"

namespace rockchuck::test {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

struct Message {
  std::vector<double> numbers;
  std::u16string text;

  // Takes numbers, enumerators, strings and other messages.
  template <class... Parts> Message& add(const Parts&... parts) {
    (put(parts), ...);
    return *this;
  }
  wire::Request request() const { return {numbers, text}; }

private:
  template <class Part> void put(const Part& part) {
    if constexpr (std::is_same_v<Part, Message>) {
      numbers.insert(numbers.end(), part.numbers.begin(), part.numbers.end());
      text += part.text;
    } else if constexpr (std::is_convertible_v<Part, std::string_view>) {
      Array<char16_t> units;
      text::append_utf16(part, units);
      put(units.size());
      text.append(units.begin(), units.end());
    } else {
      numbers.push_back(static_cast<double>(part));
    }
  }
};

template <class... Parts> Message message(const Parts&... parts) {
  return std::move(Message().add(parts...));
}

template <class Items> Message list_of(const Items& items) {
  Message list = message(items.size());
  for (const auto& item : items) list.add(item);
  return list;
}

template <class Work> bool succeeds(Work work) {
  return !failure_of(work);
}

inline Message word(std::string_view text, uint8_t flags = 0) {
  return message(wire::NodeKind::word, flags, text, -1, false);
}

inline Message label(std::string_view name) {
  return message(wire::NodeKind::label, name);
}

// For ASCII text.
class Answer {
public:
  explicit Answer(wire::Reply reply) : reply_(std::move(reply)) {}

  double number() { return reply_.numbers.view()[numbers_read_++]; }
  uint64_t natural() { return static_cast<uint64_t>(number()); }
  std::string string() {
    const auto units = reply_.text.view().subspan(text_read_, natural());
    text_read_ += units.size();
    return {units.begin(), units.end()};
  }
  std::vector<uint64_t> naturals() {
    std::vector<uint64_t> all(natural());
    for (uint64_t& each : all) each = natural();
    return all;
  }

private:
  wire::Reply reply_;
  size_t numbers_read_ = 0;
  size_t text_read_ = 0;
};

} // namespace rockchuck::test
