#include "wire/write_queue.h"

#include "wire/writes.h"

namespace rockchuck::wire {
namespace {

using namespace std::chrono_literals;

// A group ends after this long, so that other processes get their turn.
constexpr auto kLongestGroup = 5ms;
// Writes that were answered together tend to come back together. Waiting this long for each of them
// is far cheaper than a second flush.
constexpr auto kLinger = 40us;

} // namespace

void WriteQueue::submit(uint64_t ticket, Op op, const Request& request) {
  Job job{ticket, op, SavedRequest(request)};
  const std::lock_guard lock(mutex_);
  if (jobs_.empty()) worker_.run_within(0s);
  jobs_.push_back(std::move(job));
  ++submitted_;
}

void WriteQueue::wait_for(uint64_t answers) {
  std::unique_lock lock(mutex_);
  progress_.wait(lock, [&] { return answered_ >= answers; });
}

std::optional<WriteQueue::Job> WriteQueue::take(bool linger) {
  const os::Clock::time_point deadline = os::Clock::now() + kLinger;
  std::unique_lock lock(mutex_);
  while (jobs_.empty()) {
    if (!linger || os::Clock::now() > deadline) return std::nullopt;
    lock.unlock();
    std::this_thread::yield();
    lock.lock();
  }
  Job job = std::move(jobs_.front());
  jobs_.pop_front();
  return job;
}

void WriteQueue::run() {
  while (std::optional<Job> first = take(false)) {
    std::vector<Outcome> outcomes;
    commit_group(std::move(*first), outcomes);
    last_group_size_ = outcomes.size();
    std::vector<Notice> notices;
    notices.reserve(outcomes.size());
    for (Outcome& outcome : outcomes) notices.push_back(std::move(outcome.notice));
    mailbox_.post(std::move(notices));
    const std::lock_guard lock(mutex_);
    answered_ += outcomes.size();
    progress_.notify_all();
  }
}

// A write that is refused fails alone. A failure to commit fails all that are not yet published.
void WriteQueue::commit_group(Job first, std::vector<Outcome>& outcomes) {
  constexpr uint64_t kNever = UINT64_MAX;
  std::optional<index::Index::Writing> writing;
  std::optional<Job> job = std::move(first);
  outcomes.push_back({{job->ticket, Event::done, {}}, kNever});
  try {
    writing.emplace(index_);
    const bool flushes = !index_.store().options().relaxed;
    for (const os::Clock::time_point end = os::Clock::now() + kLongestGroup;;) {
      Outcome& outcome = outcomes.back();
      try {
        Request request = job->request.open();
        run_write(job->op, writing->transaction(), request, outcome.notice.reply);
      } catch (...) {
        outcome = {Notice::of(job->ticket, Failure::current()), 0};
      }
      if (outcome.notice.event == Event::done) outcome.version = writing->commit();
      if (os::Clock::now() > end) break;
      job = take(flushes && outcomes.size() < last_group_size_);
      if (!job) break;
      outcomes.push_back({{job->ticket, Event::done, {}}, kNever});
      writing->begin_next();
    }
    writing->publish();
  } catch (...) {
    const Failure failure = Failure::current();
    for (Outcome& outcome : outcomes) {
      if (writing && outcome.version <= writing->published_version()) continue;
      outcome.notice = Notice::of(outcome.notice.ticket, failure);
    }
  }
}

} // namespace rockchuck::wire
