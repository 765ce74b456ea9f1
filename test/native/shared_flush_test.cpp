// Two durable writers, of which the second waits for the role while the first commits.
#include <doctest/doctest.h>
#include <future>

#include "client.h"
#include "os/observer.h"
#include "scratch.h"

using namespace rockchuck;
using namespace rockchuck::test;
using wire::Op;

namespace {

class Pair {
public:
  // Sees each sync of a log before it happens, and gives 0 or an errno.
  static inline std::function<int()> on_sync;

  Pair() {
    set(first, "opened");
    on_sync = [] { return 0; };
    os::observer = [](const os::Event& event) {
      const bool is_own = is_writer && event.call == os::Call::sync && event.path.ends_with(".log");
      return is_own ? on_sync() : 0;
    };
  }
  Pair(const Pair&) = delete;
  Pair& operator=(const Pair&) = delete;
  ~Pair() { os::observer = nullptr; }

  static void set(Client& client, std::string_view name) { client.call(Op::set_meta, name, "x"); }
  uint64_t version_on_opening() {
    return std::async(std::launch::async, [&] { return Client(scratch_.path()).version(); }).get();
  }
  uint64_t version() { return reader_.version(); }

  // The first writer's transaction is open until the second has had time to queue behind it.
  template <class Work> std::future<void> queue_second(Work work) {
    is_writer = true;
    first.call(Op::begin);
    set(first, "first");
    std::future<void> done = std::async(std::launch::async, [work] {
      is_writer = true;
      work();
    });
    std::this_thread::sleep_for(std::chrono::milliseconds(3));
    return done;
  }

  std::future<void> queue_long_transaction(std::promise<void>& end) {
    return queue_second([this, &end] {
      second.call(Op::begin);
      end.get_future().wait();
      second.call(Op::abort);
    });
  }

private:
  // Background threads sync the log too.
  static inline thread_local bool is_writer = false;

  Scratch scratch_;
  Client reader_{scratch_.path()};

public:
  Client first{scratch_.path()};
  Client second{scratch_.path()};
};

// Sharing depends on how threads are scheduled, so a busy machine may need several tries.
template <class Trial> void until_shared(Trial trial) {
  for (int tries = 0; tries < 200; ++tries) {
    Pair pair;
    if (trial(pair)) return;
  }
  FAIL("No flush was shared");
}

} // namespace

TEST_CASE("two writers share a flush, and neither commit is seen before it") {
  until_shared([](Pair& pair) {
    std::mutex mutex;
    std::vector<uint64_t> seen_at_syncs;
    Pair::on_sync = [&] {
      const std::lock_guard lock(mutex);
      seen_at_syncs.push_back(pair.version());
      return 0;
    };
    std::future<void> second = pair.queue_second([&] { Pair::set(pair.second, "second"); });
    pair.first.call(Op::commit);
    second.get();
    CHECK(pair.version() == 3);
    CHECK(seen_at_syncs.at(0) == 1);
    return seen_at_syncs.size() == 1;
  });
}

TEST_CASE("a writer does not wait for the long transaction that follows it") {
  Pair pair;
  std::atomic<int> syncs = 0;
  Pair::on_sync = [&] { return ++syncs, 0; };
  std::promise<void> returned;
  std::future<void> second = pair.queue_long_transaction(returned);
  pair.first.call(Op::commit);
  CHECK(syncs == 1);
  CHECK(pair.version() == 2);
  returned.set_value();
}

TEST_CASE("a new handle finds the commit of a writer that went no further than handing it over") {
  until_shared([](Pair& pair) {
    uint64_t found = 0;
    Pair::on_sync = [&] { return found = pair.version_on_opening(), 0; };
    std::promise<void> returned;
    std::future<void> second = pair.queue_long_transaction(returned);
    pair.first.call(Op::commit);
    returned.set_value();
    return found == 2;
  });
}

TEST_CASE("a shared flush that fails drops the last commit, and seals the one handed over") {
  until_shared([](Pair& pair) {
    Pair::on_sync = [] { return EIO; };
    std::future<void> second = pair.queue_second([&] { Pair::set(pair.second, "second"); });
    const bool first_committed = succeeds([&] { pair.first.call(Op::commit); });
    const bool second_committed = succeeds([&] { second.get(); });
    Pair::on_sync = [] { return 0; };
    Pair::set(pair.second, "later");
    if (!first_committed || second_committed) return false;
    CHECK(pair.version() == 3);
    CHECK(pair.first.call(Op::get_meta, "first").natural() == 1);
    CHECK(pair.first.call(Op::get_meta, "second").natural() == 0);
    return true;
  });
}
