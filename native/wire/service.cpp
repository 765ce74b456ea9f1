#include "wire/service.h"

namespace rockchuck::wire {

Handle& Service::handle(uint64_t number) {
  const auto found = handles_.find(number);
  if (found == handles_.end()) fail(Code::closed, Failure::closed().message);
  return *found->second;
}

uint64_t Service::open(Request& request) {
  // Longer than any wait, and short enough for nanoseconds.
  constexpr uint64_t kLongestTimeoutMs = uint64_t{1} << 40;
  const std::string path(request.string(strings_));
  storage::Options options;
  options.relaxed = request.flag();
  options.must_exist = request.flag();
  options.read_only = request.flag();
  options.temporary = request.flag();
  options.lock_timeout = std::chrono::milliseconds(std::min(request.natural(), kLongestTimeoutMs));
  options.default_fields = request.optional_names(strings_);
  options.store_text = request.optional_flag();
  options.keywords = request.optional_names(strings_).value_or(std::vector<std::string>());
  options.fold_accents = request.optional_flag();
  options.on_failure = [this](const Failure& failure) {
    mailbox_.post_one(Notice::of(0, failure, Event::warning));
  };
  handles_.emplace(next_handle_, std::make_unique<Handle>(path, std::move(options), mailbox_));
  return next_handle_++;
}

void Service::call(Request request, Reply& reply) {
  const auto op = request.op();
  const uint64_t number = request.natural();
  request.number(); // no ticket
  const Deadline::Limit limit(request.number());
  if (kind_of(op) != OpKind::service) return handle(number).call(op, limit, request, reply);
  const Arena::Scope scope(strings_);
  switch (op) {
  case Op::open: return reply.put_count(open(request));
  case Op::exists: return reply.put_flag(storage::exists(std::string(request.string(strings_))));
  case Op::destroy: return storage::destroy(std::string(request.string(strings_)));
  case Op::has_tokens:
    return reply.put_flag(analyzer_.analyze(request.string(strings_)).size() > 0);
  case Op::close: handles_.erase(number); return;
  default: fail_malformed();
  }
}

void Service::submit(Request request) {
  const auto op = request.op();
  const uint64_t number = request.natural();
  const uint64_t ticket = request.natural();
  try {
    const Deadline::Limit limit(request.number());
    handle(number).submit(ticket, op, limit, request);
  } catch (...) {
    mailbox_.post_one(Notice::of(ticket, Failure::current()));
  }
}

void Service::close_all() {
  handles_.clear();
}

} // namespace rockchuck::wire
