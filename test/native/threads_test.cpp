// Every kind of thread at once, on several handles in one process. It is meant for ThreadSanitizer,
// which cannot see races on a live segment, as its writer and its readers map it at different
// addresses; so each read also checks that it saw whole commits.
#include <doctest/doctest.h>

#include <future>

#include "client.h"
#include "random.h"
#include "scratch.h"

using namespace rockchuck;
using namespace rockchuck::test;
using wire::NodeKind;
using wire::Op;
using wire::ValueTag;

namespace {

constexpr uint64_t kWriters = 3;
constexpr uint64_t kRounds = 120;

// Documents come and go, and gain and lose labels, only in pairs of one "left" and one "right".
Message pairs(uint64_t writer, uint64_t first, uint64_t count, bool heavy) {
  Message entries = message(false, 2 * count);
  for (uint64_t i = 2 * first; i < 2 * (first + count); ++i) {
    const std::string body = std::string(i % 2 == 0 ? "left" : "right") + " hand by" +
                             std::to_string(writer) + " pair" + std::to_string(i / 2);
    const uint64_t key = i * kWriters + writer;
    entries.add(true, heavy ? heavy_key(key) : message(1, false, key), 3);
    entries.add("body", ValueTag::string, body, "size", ValueTag::number, i);
    entries.add("tag", ValueTag::string, std::to_string(i % 5), true, 1, "new");
  }
  return entries;
}

Message both(const Message& a, const Message& b) {
  return message(NodeKind::conjunction, 2, a, b);
}

// Returns how many documents it leaves.
uint64_t write_rounds(const std::string& path, uint64_t writer) {
  Client client(path, writer == 0 ? Durability::full : Durability::relaxed);
  Random random(writer);
  uint64_t next = 0;
  uint64_t removed = 0;
  const auto some_pair = [&] {
    return both(word("by" + std::to_string(writer)),
                word("pair" + std::to_string(random.below(next))));
  };
  for (uint64_t round = 0; round < kRounds; ++round) {
    // Enough heavy ones to rotate the log often, and now and then to make a bulk commit.
    const uint64_t count = round % 40 == 39 ? 30 : 2;
    client.call(Op::add, pairs(writer, std::exchange(next, next + count), count, true));
    const std::array<uint64_t, 3> tickets = {
        client.submit(Op::add, pairs(writer, next++, 1, false)),
        client.submit(Op::relabel, some_pair(), 1, "seen", 1, "new"),
        client.submit(Op::remove_where, some_pair())};
    const uint64_t counted = client.submit(Op::count, word("hand"), false);
    client.await(tickets[0]);
    CHECK(client.await(tickets[1]).natural() % 2 == 0);
    removed += client.await(tickets[2]).natural();
    CHECK(client.await(counted).natural() % 2 == 0);
    if (round % 50 == 10 * writer) client.run(Op::compact);
  }
  return 2 * next - removed;
}

void read_once(Client& client, uint64_t& version) {
  const uint64_t page = client.submit(Op::page, word("hand"), 5, 0, false, false, 0, 1, "size",
                                      true, true, "tag", 1, "body", false);
  const uint64_t counted = client.submit(Op::count, label("seen"), false);
  client.call(Op::hold_snapshot);
  Answer state = client.call(Op::state);
  const uint64_t size = state.natural();
  const uint64_t now = state.natural();
  CHECK(now >= std::exchange(version, now));
  CHECK(2 * client.count(word("left hand")) == size);
  CHECK(2 * client.search(word("right")).size() == size);
  CHECK(client.count(label("new")) + client.count(label("seen")) == size);
  CHECK(client.count(both(label("seen"), word("left"))) ==
        client.count(both(label("seen"), word("right"))));
  client.call(Op::release_snapshot);
  client.await(page);
  CHECK(client.await(counted).natural() % 2 == 0);
}

} // namespace

TEST_CASE("readers, writers, mergers, write queues and watchers run together") {
  const Scratch scratch;
  const std::string path = scratch / "index";
  Client watcher(path);
  watcher.call(Op::add, pairs(kWriters, 1'000'000, 1, false));

  std::atomic<bool> done = false;
  const auto until_done = [&](auto step) {
    return std::async(std::launch::async, [&, step] {
      std::optional<Client> client(std::in_place, path);
      for (uint64_t turn = 0, version = 0; !done; ++turn) step(client, turn, version);
    });
  };
  std::array others = {until_done([](auto& client, uint64_t /*turn*/, uint64_t& version) {
                         read_once(*client, version);
                       }),
                       // Closes with work in flight.
                       until_done([&](auto& client, uint64_t /*turn*/, uint64_t& version) {
                         read_once(*client, version);
                         client->submit(Op::changed, version + 1'000'000);
                         client->submit(Op::verify);
                         client->submit(Op::count, word("hand"), false);
                         client.emplace(path);
                       }),
                       until_done([&](auto& client, uint64_t turn, uint64_t& version) {
                         const Scratch backup;
                         client->run(Op::verify);
                         client->run(Op::backup, backup.path());
                         Client copy(backup.path());
                         read_once(copy, version);
                         if (turn % 4 == 0) copy.run(Op::verify);
                       })};
  auto watching = std::async(std::launch::async, [&] {
    for (uint64_t version = 0; watcher.count(word("farewell")) == 0;) {
      const uint64_t now = watcher.run(Op::changed, version).natural();
      CHECK(now > std::exchange(version, now));
    }
  });

  std::vector<std::future<uint64_t>> writers;
  for (uint64_t writer = 0; writer < kWriters; ++writer) {
    writers.push_back(std::async(std::launch::async, write_rounds, path, writer));
  }
  uint64_t documents = 2;
  for (auto& writer : writers) CHECK_NOTHROW(documents += writer.get());
  done = true;
  for (auto& other : others) CHECK_NOTHROW(other.get());

  Client last(path);
  CHECK(last.count(message(NodeKind::all)) == documents);
  last.call(Op::add, false, 1, false, 1, "body", ValueTag::string, "farewell", false);
  watching.get();
  last.run(Op::verify);
}
