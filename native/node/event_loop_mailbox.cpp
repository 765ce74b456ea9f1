#include "node/event_loop_mailbox.h"

namespace rockchuck::node {
namespace {

void tell(const Napi::Function& listener, const wire::Notice& notice) {
  const Napi::Env env = listener.Env();
  const Napi::HandleScope scope(env);
  listener.Call({Napi::Number::New(env, static_cast<double>(notice.ticket)),
                 Napi::Number::New(env, static_cast<uint8_t>(notice.event)),
                 numbers_of(env, notice.reply), text_of(env, notice.reply)});
}

} // namespace

Napi::Float64Array numbers_of(Napi::Env env, const wire::Reply& reply) {
  Napi::Float64Array numbers = Napi::Float64Array::New(env, reply.numbers.size());
  std::ranges::copy(reply.numbers, numbers.Data());
  return numbers;
}

Napi::String text_of(Napi::Env env, const wire::Reply& reply) {
  // The longest string that V8 makes.
  constexpr size_t kMaxUnits = (size_t{1} << 29) - 24;
  if (reply.text.size() > kMaxUnits) fail_limit("The text of the result", kMaxUnits, "characters");
  return Napi::String::New(env, reply.text.empty() ? u"" : reply.text.data(), reply.text.size());
}

EventLoopMailbox::EventLoopMailbox(Napi::Env env, const Napi::Function& listener)
    : wake_(decltype(wake_)::New(env, listener, "rockchuck", 0, 1, this)),
      listener_(Napi::Persistent(listener)) {
  wake_.Unref(env);
}

void EventLoopMailbox::expect(Napi::Env env) {
  if (open_tickets_++ == 0) wake_.Ref(env);
}

void EventLoopMailbox::post(std::vector<wire::Notice> notices) {
  std::unique_lock lock(mutex_);
  const bool is_awake = !posted_.empty();
  std::ranges::move(notices, std::back_inserter(posted_));
  lock.unlock();
  if (!is_awake) wake_.NonBlockingCall();
}

void EventLoopMailbox::deliver_warnings() {
  std::vector<wire::Notice> warnings;
  {
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::stable_partition(
        posted_, [](const wire::Notice& notice) { return notice.event != wire::Event::warning; });
    std::ranges::move(found, std::back_inserter(warnings));
    posted_.erase(found.begin(), found.end());
  }
  for (const wire::Notice& warning : warnings) tell(listener_.Value(), warning);
}

void EventLoopMailbox::deliver(Napi::Env env, Napi::Function listener, EventLoopMailbox* self,
                               void* /*data*/) {
  if (env == nullptr) return; // it has ended, and `self` with it
  std::vector<wire::Notice> notices;
  {
    const std::lock_guard lock(self->mutex_);
    notices.swap(self->posted_);
  }
  for (const wire::Notice& notice : notices) {
    const bool ends_ticket =
        notice.event == wire::Event::done || notice.event == wire::Event::failed;
    try {
      if (ends_ticket && --self->open_tickets_ == 0) self->wake_.Unref(env);
      try {
        tell(listener, notice);
      } catch (const Error&) {
        tell(listener, wire::Notice::of(notice.ticket, Failure::current()));
      }
    } catch (const Napi::Error&) {
      return; // The listener never throws, so the thread is being terminated and nobody can be
              // told.
    }
  }
}

} // namespace rockchuck::node
