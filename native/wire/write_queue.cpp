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

bool WriteQueue::take_into(std::vector<Job>& group, bool linger) {
  const os::Clock::time_point deadline = os::Clock::now() + kLinger;
  std::unique_lock lock(mutex_);
  while (jobs_.empty()) {
    if (!linger || os::Clock::now() > deadline) return false;
    lock.unlock();
    std::this_thread::yield();
    lock.lock();
  }
  group.push_back(std::move(jobs_.front()));
  jobs_.pop_front();
  return true;
}

void WriteQueue::run() {
  for (std::vector<Job> group; take_into(group, false); group.clear()) {
    commit_group(group);
    last_group_size_ = group.size();
    std::vector<Notice> notices;
    notices.reserve(group.size());
    for (Job& job : group) notices.push_back(std::move(job.notice));
    mailbox_.post(std::move(notices));
    const std::lock_guard lock(mutex_);
    answered_ += group.size();
    progress_.notify_all();
  }
}

// A write that is refused fails alone. A failure to commit fails all that are not yet published.
void WriteQueue::commit_group(std::vector<Job>& group) {
  std::optional<uint64_t> published;
  const std::optional<Failure> failure = failure_of([&] {
    index_.write([&](index::Index::Writing& writing) {
      try {
        write_group(group, writing);
      } catch (...) {
        published = writing.session().published_version();
        throw;
      }
    });
  });
  for (Job& job : group) {
    const bool holds = !failure || (published && job.version <= *published);
    if (!holds) job.notice = Notice::of(job.ticket, *failure);
  }
}

// Runs the group's jobs, and then adds to it those that are waiting.
void WriteQueue::write_group(std::vector<Job>& group, index::Index::Writing& writing) {
  for (Job& job : group) job.version = UINT64_MAX;
  const bool flushes = !index_.store().options().relaxed;
  const os::Clock::time_point end = os::Clock::now() + kLongestGroup;
  for (size_t i = 0; i < group.size(); ++i) {
    if (i > 0) writing.begin_next();
    Job& job = group[i];
    job.notice = {job.ticket, Event::done, {}};
    Request request = job.request.open();
    const std::optional<Failure> refusal =
        failure_of([&] { run_write(job.op, writing.transaction(), request, job.notice.reply); });
    if (refusal) job.notice = Notice::of(job.ticket, *refusal);
    job.version = refusal ? writing.transaction().view().totals().version : writing.commit();
    if (i + 1 == group.size() && os::Clock::now() < end)
      take_into(group, flushes && group.size() < last_group_size_);
  }
  writing.publish();
}

} // namespace rockchuck::wire
