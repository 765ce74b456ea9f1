// An open index as one JavaScript thread uses it: all its calls come from that thread.
#pragma once

#include "wire/job_pool.h"
#include "wire/watcher.h"
#include "wire/write_queue.h"

namespace rockchuck::wire {

class Handle {
public:
  Handle(const std::string& path, storage::Options options, Mailbox& mailbox);

  // Only reads heed `limit`.
  void call(Op op, const Deadline::Limit& limit, Request& request, Reply& reply);
  void submit(uint64_t ticket, Op op, const Deadline::Limit& limit, Request& request);

private:
  void control(Op op, Request& request);
  void read(Op op, const Deadline::Limit& limit, Request& request, Reply& reply);
  void write(Op op, const Request& request, Reply& reply);
  void submit_task(uint64_t ticket, Op op, Request& request);

  // Members are destroyed last to first. An open transaction must go first, because submitted
  // writes may be waiting for it.
  index::Index index_;
  WriteQueue writes_;
  JobPool reads_;
  JobPool tasks_;
  Watcher watcher_;
  std::deque<storage::Reader::Pin> snapshots_;
  std::optional<index::Index::Writing> writing_;
};

} // namespace rockchuck::wire
