#include "wire/handle.h"

#include "index/inspection.h"
#include "wire/reads.h"
#include "wire/writes.h"

namespace rockchuck::wire {
namespace {

using index::Reader;

constexpr size_t kMostThreads = 4;

bool is_write(Op op) {
  return op >= Op::add && op <= Op::set_meta;
}

// Ends a transaction however the scope is left.
class Ending {
public:
  explicit Ending(std::optional<index::Index::Writing>& writing) : writing_(writing) {}
  Ending(const Ending&) = delete;
  Ending& operator=(const Ending&) = delete;
  ~Ending() { writing_.reset(); }

private:
  std::optional<index::Index::Writing>& writing_;
};

} // namespace

Handle::Handle(const std::string& path, index::Options options, Mailbox& mailbox)
    : index_(path, std::move(options)), writes_(index_, mailbox),
      reads_(index_.store(), mailbox, kMostThreads), tasks_(index_.store(), mailbox, kMostThreads),
      watcher_(index_.store(), mailbox) {}

void Handle::call(Op op, Request& request, Reply& reply) {
  if (op >= Op::search && op <= Op::stats) {
    // A transaction reads the newest state, even within an older snapshot.
    if (writing_) return run_read(op, writing_->transaction().view(), request, reply);
    const Reader::Pin pin(index_.reader());
    return run_read(op, pin.view(), request, reply);
  }
  if (is_write(op)) return write(op, request, reply);
  switch (op) {
  case Op::own_writes:
    if (!writing_) fail_malformed();
    return run_lookup(request.choice<Op>(), writing_->transaction(), request, reply);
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
    // The transaction may have been open for a long time.
    const Ending ending(writing_);
    if (writing_) writing_->check_path();
    return commit_and_end();
  }
  case Op::abort: return writing_.reset();
  case Op::cancel: {
    const uint64_t ticket = request.natural();
    tasks_.cancel(ticket);
    return watcher_.cancel(ticket);
  }
  default: fail_malformed();
  }
}

void Handle::write(Op op, Request& request, Reply& reply) {
  if (writing_) return run_write(op, writing_->transaction(), request, reply);
  writes_.drain();
  const Ending ending(writing_);
  run_write(op, writing_.emplace(index_).transaction(), request, reply);
  commit_and_end();
}

void Handle::commit_and_end() {
  if (!writing_) fail_malformed();
  const Ending ending(writing_);
  writing_->commit();
  writing_->publish();
}

void Handle::submit(uint64_t ticket, Op op, Request& request) {
  if (is_write(op)) return writes_.submit(ticket, op, request);
  if (op == Op::changed) return watcher_.submit(ticket, request.natural());
  if (op == Op::compact) {
    return tasks_.submit(ticket, [this](auto /*reader*/, Task& task, Reply& /*reply*/) {
      writes_.drain();
      index_.compact(task);
    });
  }
  if (op == Op::backup || op == Op::verify) {
    Arena arena;
    const std::string path(op == Op::backup ? request.string(arena) : "");
    return tasks_.submit(ticket, [this, op, path](auto reader, Task& task, Reply& /*reply*/) {
      writes_.drain();
      const Reader::Pin pin(reader());
      task.check();
      op == Op::backup ? index::back_up(pin.view(), path, task) : index::verify(pin.view(), task);
    });
  }
  reads_.submit(ticket,
                [op, saved = SavedRequest(request)](auto reader, Task& /*task*/, Reply& reply) {
                  const Reader::Pin pin(reader());
                  Request own = saved.open();
                  run_read(op, pin.view(), own, reply);
                });
}

} // namespace rockchuck::wire
