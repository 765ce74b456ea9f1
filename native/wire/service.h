// Serves the requests of one JavaScript thread, and owns its handles. Nothing here knows of Node.
#pragma once

#include "wire/handle.h"

namespace rockchuck::wire {

class Service {
public:
  explicit Service(Mailbox& mailbox) : mailbox_(mailbox) {}

  // Failures are thrown.
  void call(Request request, Reply& reply);
  // Failures go to the mailbox, like the reply.
  void submit(Request request);
  void close_all();

private:
  Handle& handle(uint64_t number);
  uint64_t open(Request& request);

  Mailbox& mailbox_;
  // Numbers are never reused, so a stale one cannot reach another index.
  std::map<uint64_t, std::unique_ptr<Handle>> handles_;
  uint64_t next_handle_ = 1;
  Arena strings_;
  text::Analyzer analyzer_{true};
};

} // namespace rockchuck::wire
