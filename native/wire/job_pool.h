// Runs submitted reads and long tasks on threads that are started as they are needed.
#pragma once

#include <deque>

#include "os/worker.h"
#include "storage/reader.h"
#include "wire/reply.h"

namespace rockchuck::wire {

class JobPool {
public:
  // `reader` gives the thread's own, made on first use.
  using Work = std::function<void(Callback<storage::Reader&()> reader, Task& task, Reply& reply)>;

  enum class OnClose : uint8_t { finish, cancel };

  JobPool(storage::Store& store, Mailbox& mailbox, size_t most_threads, OnClose on_close)
      : store_(store), mailbox_(mailbox), most_threads_(most_threads), on_close_(on_close) {}
  // Answers every ticket. Work that it cancels fails with CLOSED.
  ~JobPool();

  void submit(uint64_t ticket, Work work);
  void cancel(uint64_t ticket);

private:
  struct Job {
    uint64_t ticket;
    Work work;
    Task* task;
  };

  void serve();
  Notice run(const Job& job, std::optional<storage::Reader>& reader);

  storage::Store& store_;
  Mailbox& mailbox_;
  size_t most_threads_;
  OnClose on_close_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Job> waiting_;
  std::map<uint64_t, Task> tasks_; // by ticket, until answered
  std::atomic<bool> closing_ = false;
  std::deque<os::Thread> threads_;
};

} // namespace rockchuck::wire
