#include "wire/handle.h"

#include "upkeep/inspection.h"
#include "wire/reads.h"
#include "wire/writes.h"

namespace rockchuck::wire {
namespace {

using storage::Reader;
using Writing = index::Index::Writing;

constexpr size_t kMostThreads = 4;

// Ends a transaction however the scope is left.
class Ending {
public:
  explicit Ending(std::optional<Writing>& writing) : writing_(writing) {}
  Ending(const Ending&) = delete;
  Ending& operator=(const Ending&) = delete;
  ~Ending() { writing_.reset(); }

private:
  std::optional<Writing>& writing_;
};

} // namespace

Handle::Handle(const std::string& path, storage::Options options, Mailbox& mailbox)
    : index_(path, std::move(options)), writes_(index_, mailbox),
      reads_(index_.store(), mailbox, kMostThreads, JobPool::OnClose::finish),
      tasks_(index_.store(), mailbox, kMostThreads, JobPool::OnClose::cancel),
      watcher_(index_.store(), mailbox) {}

void Handle::call(Op op, const Deadline::Limit& limit, Request& request, Reply& reply) {
  switch (kind_of(op)) {
  case OpKind::control: return control(op, request);
  case OpKind::read: return read(op, limit, request, reply);
  case OpKind::lookup:
    if (!request.flag()) return read(op, limit, request, reply);
    if (!writing_) fail_malformed();
    return run_lookup(op, writing_->transaction(), request, reply);
  case OpKind::write:
    if (writing_) return run_write(op, writing_->transaction(), request, reply);
    return write(op, request, reply);
  case OpKind::reindex:
    if (!writing_) fail_malformed();
    return run_reindex(op, *writing_, request, reply);
  case OpKind::service:
  case OpKind::task: fail_malformed();
  }
}

void Handle::control(Op op, Request& request) {
  switch (op) {
  case Op::hold_snapshot: snapshots_.emplace_back(index_.reader()); return;
  case Op::release_snapshot:
    if (!snapshots_.empty()) snapshots_.pop_back();
    return;
  case Op::begin:
    if (writing_) fail(Code::misuse, "A transaction is already open. Write through its `tx`.");
    writes_.drain();
    writing_.emplace(index_);
    return;
  case Op::commit: {
    if (!writing_) fail_malformed();
    const Ending ending(writing_);
    // The transaction may have been open for a long time.
    writing_->session().check_path();
    writing_->commit();
    return writing_->publish();
  }
  case Op::abort: return writing_.reset();
  case Op::cancel: {
    const uint64_t ticket = request.natural();
    reads_.cancel(ticket);
    tasks_.cancel(ticket);
    return watcher_.cancel(ticket);
  }
  default: fail_malformed();
  }
}

void Handle::read(Op op, const Deadline::Limit& limit, Request& request, Reply& reply) {
  const Deadline deadline(limit, nullptr);
  // A transaction reads the newest state, even within an older snapshot.
  if (writing_) return run_read(op, writing_->transaction().view(), request, reply);
  const Reader::Pin pin(index_.reader());
  run_read(op, pin.view(), request, reply);
}

void Handle::write(Op op, const Request& request, Reply& reply) {
  writes_.drain();
  index_.write([&](Writing& writing) {
    Request from_start = request;
    reply.clear();
    const std::optional<Failure> refusal =
        failure_of([&] { run_write(op, writing.transaction(), from_start, reply); });
    if (!refusal) writing.commit();
    // A refusal, too, holds only once the commits that it rests on are published.
    writing.publish();
    if (refusal) throw Error(refusal->code, refusal->message, refusal->entry);
  });
}

void Handle::submit(uint64_t ticket, Op op, const Deadline::Limit& limit, Request& request) {
  switch (kind_of(op)) {
  case OpKind::write: return writes_.submit(ticket, op, request);
  case OpKind::task: return submit_task(ticket, op, request);
  case OpKind::lookup:
    if (request.flag()) fail_malformed();
    [[fallthrough]];
  case OpKind::read:
    return reads_.submit(
        ticket, [op, limit, saved = SavedRequest(request)](auto reader, Task& task, Reply& reply) {
          const Reader::Pin pin(reader());
          const Deadline deadline(limit, &task);
          Request own = saved.open();
          run_read(op, pin.view(), own, reply);
        });
  case OpKind::service:
  case OpKind::control:
  case OpKind::reindex: fail_malformed();
  }
}

void Handle::submit_task(uint64_t ticket, Op op, Request& request) {
  if (op == Op::changed) return watcher_.submit(ticket, request.natural());
  Arena arena;
  const std::string path(op == Op::backup ? request.string(arena) : "");
  tasks_.submit(ticket, [this, op, path](auto reader, Task& task, Reply& /*reply*/) {
    writes_.drain();
    if (op == Op::compact) return index_.compact(task);
    const Reader::Pin pin(reader());
    task.check();
    op == Op::backup ? upkeep::back_up(pin.view(), path, task) : upkeep::verify(pin.view(), task);
  });
}

} // namespace rockchuck::wire
