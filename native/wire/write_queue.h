// Submitted writes. One thread commits them in order, and those that wait together share a flush.
#pragma once

#include <deque>

#include "index/index.h"
#include "wire/reply.h"
#include "wire/request.h"

namespace rockchuck::wire {

class WriteQueue {
public:
  WriteQueue(index::Index& index, Mailbox& mailbox)
      : index_(index), mailbox_(mailbox), worker_([this] { run(); }) {}
  ~WriteQueue() { drain(); }

  void submit(uint64_t ticket, Op op, const Request& request);
  // Returns once all that was submitted before the call has been answered. From any thread.
  void drain() {
    const uint64_t submitted = submitted_;
    if (answered_ < submitted) wait_for(submitted);
  }

private:
  struct Job {
    uint64_t ticket;
    Op op;
    SavedRequest request;
    // Once it has run: its answer, and the version that must be published for that to hold.
    Notice notice{};
    uint64_t version = UINT64_MAX;
  };

  void wait_for(uint64_t answers);
  void run();
  bool take_into(std::vector<Job>& group, bool linger);
  void commit_group(std::vector<Job>& group);
  void write_group(std::vector<Job>& group, index::Index::Writing& writing);

  index::Index& index_;
  Mailbox& mailbox_;
  std::mutex mutex_;
  std::condition_variable progress_;
  std::deque<Job> jobs_;
  std::atomic<uint64_t> submitted_ = 0;
  std::atomic<uint64_t> answered_ = 0;
  size_t last_group_size_ = 0;
  os::Worker worker_;
};

} // namespace rockchuck::wire
