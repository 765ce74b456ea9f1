// The half of a Session that commits to the tail.
#include "commit/session.h"

#include <cassert>

namespace rockchuck::commit {
namespace {

using storage::CommitPoint;
using Session = Writer::Session;

// Relabelling reads the members of the same labels again and again, so the writer keeps more of
// them than a reader does.
constexpr size_t kWriterLabelCacheBytes = size_t{48} << 20;

} // namespace

Session::Session(Writer& writer, const Task* task, Base base)
    : writer_(writer), store_(writer.store_), state_(store_.commits()),
      wait_(writer.timeout_, task), role_(writer.role_.take_in_line(wait_, store_.path())) {
  check_path();
  if (state_.is_swapping()) finish_interrupted_swap();
  const CommitPoint logged = state_.logged();
  if (base == Base::logged && wait_.may_wait() && logged != state_.published()) {
    show(logged);
    writer_.view_is_ahead_ = true;
    if (may_append()) return;
  }
  const bool is_abandoned = !await(logged);
  show(state_.published());
  published_version_ = view().totals().version;
  if (is_abandoned) seal_tail();
}

Session::~Session() {
  // Its builder and its queue of records hold the dropped commits.
  if (has_staged_) writer_.tail_.reset();
}

storage::View& Session::view() {
  assert(has_role());
  return writer_.view_;
}

void Session::show(CommitPoint point) {
  if (writer_.view_is_ahead_) {
    view().reset();
    writer_.view_is_ahead_ = false;
  }
  view().refresh(point);
  view().snapshot().labels().trim(kWriterLabelCacheBytes);
  base_ = view().point();
}

// Checking the path takes a stat, a third of a relaxed commit. So commits that follow each other
// too closely for their thread to have moved the directory in between share one check a
// millisecond.
void Session::check_path() {
  using namespace std::chrono_literals;
  const os::Clock::time_point now = os::Clock::now();
  const bool follows_closely = now < std::exchange(writer_.path_last_asked_, now) + 10us;
  if (follows_closely && now < writer_.path_last_checked_ + 1ms) return;
  if (!store_.locks().is_at_its_path()) {
    writer_.path_last_checked_ = {};
    fail(Code::io, "The index in " + store_.path() +
                       " was removed, moved or replaced while it was open (ENOENT). Close it and "
                       "open it again.");
  }
  writer_.path_last_checked_ = now;
}

// Waits until `point` is what is published. False if it never will be, because the commits up to it
// were abandoned. The caller holds the role, or the claim on what follows `point`, so nobody can
// publish past it.
bool Session::await(CommitPoint point) {
  while (state_.published() != point) {
    const uint32_t heard = state_.signal().listen();
    const CommitPoint published = state_.published();
    if (published == point) break;
    if (published.generation != point.generation) return false;
    if (!store_.locks().is_claimed(published) && state_.published() == published) return false;
    // The signal ends the wait, unless the writer ahead dies or gives up.
    wait_.next_pause("writing to", store_.path());
    state_.signal().wait(heard, storage::Backoff::kLongestPause);
  }
  return true;
}

Tail& Session::tail() {
  const uint64_t number = view().manifest().tail()->file;
  if (!writer_.tail_ || writer_.tail_->number() != number)
    writer_.tail_.emplace(store_, view().manifest().rules, number);
  return *writer_.tail_;
}

bool Session::may_append() {
  const storage::SegmentEntry* entry = view().manifest().tail();
  if (entry == nullptr) return false;
  const codec::FileIdentity log = store_.identity(codec::FileKind::log, entry->file);
  return has_staged_ ? state_.is_sound(log) : state_.may_append(log);
}

void Session::stage(const Batch& batch) {
  if (!may_append() || !tail().has_room_for(batch)) start_new_tail();
  Tail& own = tail();
  own.reserve(batch, !store_.options().relaxed);
  state_.begin_staging();
  has_staged_ = true;
  writer_.view_is_ahead_.store(true, std::memory_order_relaxed);
  own.stage(batch);
  view().show_commits(own.commits());
}

void Session::publish_and_end() {
  publish(false);
  role_.end();
}

void Session::publish(bool keeps_role) {
  const CommitPoint point = has_staged_ ? view().point() : base_;
  const uint64_t version = view().totals().version;
  const bool is_new = has_staged_;
  const bool will_sync = is_new && !store_.options().relaxed;
  // The claim must last until the commit is published.
  const os::ByteLock claim = will_sync ? store_.locks().claim_commit(base_) : os::ByteLock();
  assert(claim || !will_sync);
  // Even an answer that changed nothing may rest on the commits before it.
  if (!will_sync && !await(base_)) throw BaseDropped();
  if (is_new) {
    Tail& own = tail();
    const uint64_t begin = own.end();
    const uint64_t end = own.write(will_sync);
    state_.end_staging(own.log()->identity(), end, point);
    has_staged_ = false;
    if (will_sync) {
      const std::shared_ptr<storage::LogFile> log = own.log();
      if (!keeps_role) role_.end();
      flush_in_turn(*log, begin, end);
    }
  }
  writer_.view_is_ahead_.store(false, std::memory_order_release);
  if (is_new) state_.publish(point);
  base_ = point;
  published_version_ = std::max(published_version_, version);
}

// Writers flush in the order of their commits. Each flush takes in all that is logged, so those
// that queued during the last one find their commits on disk after the first of them has flushed.
void Session::flush_in_turn(storage::LogFile& log, uint64_t begin, uint64_t end) {
  try {
    if (!await(base_)) throw BaseDropped();
  } catch (...) {
    // The caller will hear that nothing was written, so recovery must not find the commit either.
    state_.withdraw(log.identity(), begin);
    store_.locks().file().sync();
    throw;
  }
  log.sync(end);
}

} // namespace rockchuck::commit
