// Brings notices to the wrapper's listener, and keeps the event loop alive while any are due.
#pragma once

#include <mutex>
#include <napi.h>

#include "wire/reply.h"

namespace rockchuck::node {

class EventLoopMailbox final : public wire::Mailbox {
public:
  // Must last until the environment has ended.
  EventLoopMailbox(Napi::Env env, const Napi::Function& listener);

  // On the JavaScript thread, for each ticket.
  void expect(Napi::Env env);
  // On the JavaScript thread. No ticket keeps the event loop alive for a warning, so a process that
  // is about to end must ask for them.
  void deliver_warnings();
  void post(std::vector<wire::Notice> notices) override;

private:
  static void deliver(Napi::Env env, Napi::Function listener, EventLoopMailbox* self, void* data);

  Napi::TypedThreadSafeFunction<EventLoopMailbox, void, deliver> wake_;
  Napi::FunctionReference listener_;
  size_t open_tickets_ = 0;
  std::mutex mutex_;
  std::vector<wire::Notice> posted_;
};

Napi::Float64Array numbers_of(Napi::Env env, const wire::Reply& reply);
Napi::String text_of(Napi::Env env, const wire::Reply& reply);

} // namespace rockchuck::node
