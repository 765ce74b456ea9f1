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
  };
  struct Outcome {
    Notice notice;
    uint64_t version; // that must be published for the notice to hold
  };

  void wait_for(uint64_t answers);
  void run();
  std::optional<Job> take(bool linger);
  void commit_group(Job first, std::vector<Outcome>& outcomes);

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
