// Writing a reply, and delivering the replies of submitted requests.
#pragma once

#include <vector>

#include "base/buffer.h"
#include "base/error.h"
#include "wire/protocol.generated.h"

namespace rockchuck::wire {

struct Reply {
  Array<double> numbers;
  Array<char16_t> text;

  void clear() {
    numbers.clear();
    text.clear();
  }
  void put(double number) { numbers.push_back(number); }
  void put_count(uint64_t count) { put(static_cast<double>(static_cast<int64_t>(count))); }
  void put_flag(bool flag) { put(flag ? 1 : 0); }
  template <class Enum> void put_choice(Enum choice) { put(static_cast<uint8_t>(choice)); }
  void put_string(std::string_view string);
  void put_strings(std::span<const std::string> strings);
  void put_key(std::string_view key, std::string_view file);

  // For a count that is known only afterwards.
  size_t reserve_count() {
    put(0);
    return numbers.size() - 1;
  }
  void count_one(size_t place) { ++numbers[place]; }
};

struct Notice {
  uint64_t ticket;
  Event event;
  Reply reply;

  static Notice of(uint64_t ticket, const Failure& failure, Event event = Event::failed);
};

// Carries notices from any thread to the one that submitted their requests.
class Mailbox {
public:
  virtual void post(std::vector<Notice> notices) = 0;

  void post_one(Notice notice) {
    std::vector<Notice> one;
    one.push_back(std::move(notice));
    post(std::move(one));
  }

protected:
  ~Mailbox() = default;
};

} // namespace rockchuck::wire
