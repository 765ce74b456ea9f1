#include "wire/job_pool.h"

namespace rockchuck::wire {

JobPool::~JobPool() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
    for (auto& [ticket, task] : tasks_) {
      if (on_close_ == OnClose::cancel) task.cancel();
    }
  }
  changed_.notify_all();
  threads_.clear();
}

void JobPool::submit(uint64_t ticket, Work work) {
  const auto report = [this, ticket](uint64_t done, uint64_t total) {
    Notice notice{ticket, Event::progress, {}};
    notice.reply.put_count(done);
    notice.reply.put_count(total);
    mailbox_.post_one(std::move(notice));
  };
  const std::lock_guard lock(mutex_);
  if (threads_.size() < std::min(most_threads_, tasks_.size() + 1)) {
    threads_.emplace_back([this] { serve(); });
  }
  waiting_.push_back({ticket, std::move(work), &tasks_.try_emplace(ticket, report).first->second});
  changed_.notify_one();
}

void JobPool::cancel(uint64_t ticket) {
  const std::lock_guard lock(mutex_);
  const auto found = tasks_.find(ticket);
  if (found == tasks_.end()) return;
  found->second.cancel();
  // One that has not begun need not wait for a thread to say that it will not.
  if (std::erase_if(waiting_, [&](const Job& job) { return job.ticket == ticket; }) == 0) return;
  tasks_.erase(found);
  mailbox_.post_one(Notice::of(ticket, {Code::aborted, "The work was cancelled."}));
}

void JobPool::serve() {
  std::optional<storage::Reader> reader;
  for (std::unique_lock lock(mutex_);;) {
    changed_.wait(lock, [&] { return closing_ || !waiting_.empty(); });
    if (waiting_.empty()) return;
    const Job job = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    Notice notice = run(job, reader);
    lock.lock();
    tasks_.erase(job.ticket);
    lock.unlock();
    mailbox_.post_one(std::move(notice));
    lock.lock();
  }
}

Notice JobPool::run(const Job& job, std::optional<storage::Reader>& reader) {
  try {
    Notice notice{job.ticket, Event::done, {}};
    job.work([&]() -> storage::Reader& { return reader ? *reader : reader.emplace(store_); },
             *job.task, notice.reply);
    return notice;
  } catch (...) {
    const Failure failure = Failure::current();
    return Notice::of(job.ticket,
                      closing_ && failure.code == Code::aborted ? Failure::closed() : failure);
  }
}

} // namespace rockchuck::wire
