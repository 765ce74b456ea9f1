// One handle on an index, driven through the service that the addon uses. For one thread.
#pragma once

#include "message.h"
#include "wire/service.h"

namespace rockchuck::test {

enum class Durability : uint8_t { full, relaxed };

class Client : private wire::Mailbox {
public:
  using Op = wire::Op;

  // A new index has one keyword field, "tag".
  explicit Client(const std::string& path, Durability durability = Durability::full,
                  bool must_exist = false, int lock_timeout_ms = 120'000) {
    const Message keywords = message(true, 1, "tag");
    handle_ = call(Op::open, path, durability == Durability::relaxed, must_exist, false, false,
                   lock_timeout_ms, false, false, keywords, false)
                  .natural();
  }
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  virtual ~Client() { close(); }

  void close() { service_.close_all(); }

  template <class... Parts> Answer call(Op op, const Parts&... parts) {
    wire::Reply reply;
    service_.call(message(op, handle_, 0, kInfinity, parts...).request(), reply);
    return Answer(std::move(reply));
  }
  // Returns the ticket.
  template <class... Parts> uint64_t submit(Op op, const Parts&... parts) {
    service_.submit(message(op, handle_, ++tickets_, kInfinity, parts...).request());
    return tickets_;
  }
  // Throws the request's failure.
  Answer await(uint64_t ticket) {
    std::unique_lock lock(mutex_);
    arrived_.wait(lock, [&] { return notices_.contains(ticket); });
    wire::Notice notice = std::move(notices_.extract(ticket).mapped());
    Answer answer(std::move(notice.reply));
    if (notice.event == wire::Event::done) return answer;
    const std::string name = answer.string();
    uint8_t code = 0;
    while (name_of(Code{code}) != name) ++code;
    throw Error(Code{code}, answer.string());
  }
  template <class... Parts> Answer run(Op op, const Parts&... parts) {
    return await(submit(op, parts...));
  }

  // Oldest first.
  std::vector<Id> search(const Message& query) {
    return call(Op::search, query, kInfinity, true, 0, kInfinity).naturals();
  }
  uint64_t version() {
    Answer state = call(Op::state);
    state.natural();
    return state.natural();
  }
  uint64_t count(const Message& query) { return call(Op::count, query, false).natural(); }

private:
  void post(std::vector<wire::Notice> notices) override {
    const std::lock_guard lock(mutex_);
    for (wire::Notice& notice : notices) {
      if (notice.event == wire::Event::done || notice.event == wire::Event::failed)
        notices_.emplace(notice.ticket, std::move(notice));
    }
    arrived_.notify_one();
  }

  std::mutex mutex_;
  std::condition_variable arrived_;
  std::map<uint64_t, wire::Notice> notices_;
  wire::Service service_{*this};
  uint64_t handle_ = 0;
  uint64_t tickets_ = 0;
};

// A key that counts for so much of a live segment that some fifty fill one, though it takes little
// time to index. Tests use it to reach log rotation and bulk commits quickly.
inline Message heavy_key(uint64_t number) {
  Message key = message(limits::kKeyParts, true, std::string(3500, 'k'));
  for (size_t part = 2; part < limits::kKeyParts; ++part) key.add(false, 0);
  return key.add(false, number);
}

} // namespace rockchuck::test
