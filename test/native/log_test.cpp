#include <doctest/doctest.h>

#include "log/ops.h"
#include "log/records.h"
#include "random.h"
#include "sealed_file.h"

using namespace rockchuck;
using namespace rockchuck::test;

namespace {

using Commits = std::vector<std::string>;

constexpr codec::FileIdentity kLog{codec::FileKind::log, 77, 5};

struct Log {
  Commits commits;
  std::vector<uint64_t> ends{log::kFirstRecord}; // after none, one and so on
  std::vector<uint8_t> bytes;

  // If `each_synced`, every record says that those before it are on disk.
  explicit Log(bool each_synced, const codec::FileIdentity& identity = kLog) {
    Random random(1);
    Buffer file;
    file.append(object_bytes(codec::FileHeader::of(identity)));
    while (commits.size() < 20) {
      std::string& ops = commits.emplace_back(1 + random.up_to_width(7), '\0');
      for (char& byte : ops) byte = static_cast<char>(random.up_to_width(8));
      log::put_record(file, identity, file.size(), each_synced ? file.size() : 0, bytes_of(ops));
      REQUIRE(file.size() == ends.back() + log::record_size(ops.size()));
      ends.push_back(file.size());
    }
    bytes.assign(file.begin(), file.end());
  }

  Commits before(uint64_t offset) const {
    return {commits.begin(),
            commits.begin() + (std::ranges::upper_bound(ends, offset) - ends.begin() - 1)};
  }
};

// Empty if it is CORRUPT.
std::optional<Commits> read(Bytes file, uint64_t synced = 0) {
  Commits commits;
  const std::optional<Code> failure = code_of([&] {
    log::read_records(file, kLog, "log", synced,
                      [&](Bytes ops) { commits.emplace_back(text_of(ops)); });
  });
  if (!failure) return commits;
  REQUIRE(failure == Code::corrupt);
  return std::nullopt;
}

} // namespace

TEST_CASE("a log that is cut gives the commits before the cut, unless more had been synced") {
  Log log(true);
  for (size_t size = 0; size < log.bytes.size(); ++size) {
    CAPTURE(size);
    const std::vector<uint8_t> cut(log.bytes.data(), log.bytes.data() + size);
    REQUIRE(read(cut) ==
            (size < log::kFirstRecord ? std::nullopt : std::optional(log.before(size))));
    REQUIRE(read(cut, log.ends.back()) == std::nullopt);
  }
  log.bytes.resize(log.bytes.size() + 1000);
  CHECK(read(log.bytes, log.ends.back()) == log.commits);
}

TEST_CASE("a changed byte is a torn tail only where nothing shows that it had been synced") {
  for (const bool each_synced : {false, true}) {
    Log log(each_synced);
    const uint64_t shown_synced =
        each_synced ? log.ends[log.commits.size() - 1] : log::kFirstRecord;
    for (size_t at = 0; at < log.bytes.size(); ++at) {
      CAPTURE(at);
      log.bytes[at] ^= 1 << at % 7;
      REQUIRE(read(log.bytes) ==
              (at < shown_synced ? std::nullopt : std::optional(log.before(at))));
      REQUIRE(read(log.bytes, log.ends.back()) == std::nullopt);
      log.bytes[at] ^= 1 << at % 7;
    }
  }
}

TEST_CASE("records from another log, or from another place in this one, do not pass") {
  Log log(false);
  for (const codec::FileIdentity& other :
       {codec::FileIdentity{kLog.kind, 78, 5}, {kLog.kind, 77, 6}}) {
    Log stale(true, other);
    CHECK(read(stale.bytes) == std::nullopt);
    std::copy_n(log.bytes.begin(), log.ends[3], stale.bytes.begin());
    CHECK(read(stale.bytes) == log.before(log.ends[3]));
  }
  const std::vector<uint8_t> records(log.bytes.begin() + log::kFirstRecord, log.bytes.end());
  log.bytes.insert(log.bytes.end(), records.begin(), records.end());
  CHECK(read(log.bytes) == log.commits);
}

TEST_CASE("operations and their ids come back as they were put") {
  const std::vector<Id> ids = {1, 2, 130, Id{1} << 32, kEndOfIds - 1};
  Buffer value;
  log::put_ids(value, ids);
  Buffer ops;
  log::put_op(ops, {log::OpKind::document, {}, bytes_of("record")});
  log::put_op(ops, {log::OpKind::detach, "label", value.view()});

  ByteReader in(ops.view(), "log");
  const log::Op document = log::read_op(in);
  CHECK((document.kind == log::OpKind::document && text_of(document.value) == "record"));
  const log::Op detach = log::read_op(in);
  CHECK((detach.kind == log::OpKind::detach && detach.name == "label" && in.done()));
  std::vector<Id> found;
  log::for_each_id({detach.value, "log"}, [&](Id id) { found.push_back(id); });
  CHECK(found == ids);
}
