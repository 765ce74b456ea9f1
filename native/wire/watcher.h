// Answers `changed` requests. One thread sleeps on the index's commit signal while any are open.
#pragma once

#include "os/worker.h"
#include "storage/reader.h"
#include "wire/reply.h"

namespace rockchuck::wire {

class Watcher {
public:
  Watcher(storage::Store& store, Mailbox& mailbox)
      : store_(store), mailbox_(mailbox), worker_([this] { watch(); }) {}
  // Open tickets fail with CLOSED.
  ~Watcher();

  void submit(uint64_t ticket, uint64_t version);
  void cancel(uint64_t ticket);

private:
  void watch();
  bool answer_passed();
  void fail_all(const Failure& failure);

  storage::Store& store_;
  Mailbox& mailbox_;
  std::mutex mutex_;
  std::map<uint64_t, uint64_t> awaited_; // versions, by ticket
  uint64_t version_seen_ = 0;
  std::optional<storage::Reader> reader_;
  os::Worker worker_;
};

} // namespace rockchuck::wire
