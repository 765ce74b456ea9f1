// Durable writers that queue behind a flush, which the test holds up for as long as it likes.
#include <doctest/doctest.h>
#include <future>

#include "client.h"
#include "os/observer.h"
#include "scratch.h"

using namespace rockchuck;
using namespace rockchuck::test;
using wire::Op;

namespace {

// Begins with one commit made, and a second whose writer is stuck in its flush.
class Queue {
public:
  Queue() {
    head_.call(Op::set_meta, "opened", "x");
    current = this;
    os::observer = [](const os::Event& event) { return current->observe(event); };
    head = write(head_, "head");
    wait_until([&] { return syncs == 1; });
  }
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  ~Queue() { os::observer = nullptr; }

  Client& new_client(int lock_timeout_ms = 120'000) {
    return clients_.emplace_back(scratch_.path(), Durability::full, true, lock_timeout_ms);
  }
  // Returns once the write is in the log.
  std::future<void> enqueue(Client& client, const char* name) {
    const int before = logged_;
    std::future<void> done = write(client, name);
    wait_until([&] { return logged_ > before; });
    // Its writer still has to say so in shared memory.
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    return done;
  }
  // `error` is what the head's flush gives.
  void release(int error = 0) { outcome_.set_value(error); }

  bool has(const char* name) { return reader_.call(Op::get_meta, false, name).natural() != 0; }
  // The same, after every process has been killed.
  bool recovers(const char* name) {
    const Scratch copy;
    std::filesystem::copy(scratch_.path(), copy.path());
    return Client(copy.path()).call(Op::get_meta, false, name).natural() != 0;
  }

  std::atomic<int> syncs = 0;

private:
  template <class Condition> static void wait_until(Condition condition) {
    while (!condition()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  static std::future<void> write(Client& client, const char* name) {
    return std::async(std::launch::async, [&client, name] {
      is_writer = true;
      client.call(Op::set_meta, name, "x");
    });
  }
  int observe(const os::Event& event) {
    if (!is_writer || !event.path.ends_with(".log")) return 0;
    if (event.call == os::Call::write) ++logged_;
    return event.call == os::Call::sync && ++syncs == 1 ? outcome_.get_future().get() : 0;
  }

  static inline Queue* current = nullptr;
  // Background threads sync the log too.
  static inline thread_local bool is_writer = false;

  Scratch scratch_;
  Client reader_{scratch_.path()};
  Client head_{scratch_.path()};
  std::deque<Client> clients_;
  std::atomic<int> logged_ = 0;
  std::promise<int> outcome_;

public:
  std::future<void> head;
};

} // namespace

TEST_CASE("writers that queue during a flush share the next, and none is seen before it") {
  Queue queue;
  std::array followers = {queue.enqueue(queue.new_client(), "a"),
                          queue.enqueue(queue.new_client(), "b"),
                          queue.enqueue(queue.new_client(), "c")};
  for (const char* name : {"head", "a", "b", "c"}) CHECK(!queue.has(name));
  queue.release();
  queue.head.get();
  for (std::future<void>& follower : followers) follower.get();
  CHECK(queue.syncs == 2);
  for (const char* name : {"head", "a", "b", "c"}) CHECK(queue.has(name));
}

TEST_CASE("a commit whose flush fails is dropped, and those behind it are made again") {
  Queue queue;
  std::array followers = {queue.enqueue(queue.new_client(), "a"),
                          queue.enqueue(queue.new_client(), "b")};
  queue.release(EIO);
  CHECK(!succeeds([&] { queue.head.get(); }));
  for (std::future<void>& follower : followers) follower.get();
  CHECK((!queue.has("head") && queue.has("a") && queue.has("b")));
  CHECK((!queue.recovers("head") && queue.recovers("a") && queue.recovers("b")));
}

TEST_CASE("a write that times out behind a stopped flush never appears") {
  Queue queue;
  std::future<void> impatient = queue.enqueue(queue.new_client(500), "impatient");
  std::future<void> patient = queue.enqueue(queue.new_client(), "patient");
  CHECK(failure_of([&] { impatient.get(); }).value().code == Code::busy);
  CHECK((queue.recovers("head") && !queue.recovers("impatient")));
  queue.release();
  queue.head.get();
  patient.get();
  CHECK((queue.has("head") && !queue.has("impatient") && queue.has("patient")));
}

TEST_CASE("a transaction, and a write that changes nothing, rest only on what is published") {
  Queue queue;
  Client& client = queue.new_client();
  const uint64_t added = client.submit(Op::add, false, 1, false, 0, false);
  Client& other = queue.new_client(100);
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  CHECK(failure_of([&] { other.call(Op::begin); }).value().code == Code::busy);
  CHECK(failure_of([&] { other.call(Op::remove, wire::RefKind::id, 7); }).value().code ==
        Code::busy);
  CHECK(failure_of([&] { other.call(Op::set_label, wire::RefKind::id, 7, "x", true); })
            .value()
            .code == Code::busy);
  queue.release(EIO);
  CHECK(client.await(added).naturals() == std::vector<Id>{1});
}
