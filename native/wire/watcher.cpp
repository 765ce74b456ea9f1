#include "wire/watcher.h"

namespace rockchuck::wire {
namespace {

Notice version_notice(uint64_t ticket, uint64_t version) {
  Notice notice{ticket, Event::done, {}};
  notice.reply.put_count(version);
  return notice;
}

} // namespace

Watcher::~Watcher() {
  fail_all(Failure::closed());
  store_.commits().signal().raise();
  worker_.stop();
}

void Watcher::submit(uint64_t ticket, uint64_t version) {
  const std::lock_guard lock(mutex_);
  if (awaited_.empty()) worker_.run_within({});
  awaited_.emplace(ticket, version);
  // The thread may be asleep until a commit past the one that it last saw.
  if (version < version_seen_) store_.commits().signal().raise();
}

void Watcher::cancel(uint64_t ticket) {
  const std::lock_guard lock(mutex_);
  if (awaited_.erase(ticket) == 0) return;
  mailbox_.post_one(Notice::of(ticket, {Code::aborted, "The wait was cancelled."}));
}

void Watcher::watch() {
  // A writer may die between publishing and waking.
  constexpr std::chrono::seconds kLookAnyway{1};
  os::Signal& commit = store_.commits().signal();
  try {
    for (uint32_t heard = commit.listen(); answer_passed(); heard = commit.listen()) {
      commit.wait(heard, kLookAnyway);
    }
  } catch (...) {
    fail_all(Failure::current());
  }
}

// True if any are left.
bool Watcher::answer_passed() {
  if (!reader_) reader_.emplace(store_);
  const uint64_t version = storage::Reader::Pin(*reader_).view().totals().version;
  const std::lock_guard lock(mutex_);
  version_seen_ = version;
  std::vector<Notice> notices;
  std::erase_if(awaited_, [&](const auto& awaited) {
    if (awaited.second < version) notices.push_back(version_notice(awaited.first, version));
    return awaited.second < version;
  });
  if (!notices.empty()) mailbox_.post(std::move(notices));
  return !awaited_.empty();
}

void Watcher::fail_all(const Failure& failure) {
  const std::lock_guard lock(mutex_);
  for (const auto& [ticket, version] : awaited_) mailbox_.post_one(Notice::of(ticket, failure));
  awaited_.clear();
}

} // namespace rockchuck::wire
