// Making a system call: announced to the observer, repeated on EINTR, and an IO error on failure.
#pragma once

#include <cerrno>

#include "os/observer.h"

namespace rockchuck::os {

[[noreturn]] void fail_io(std::string_view action, std::string_view path, int error);

// Returns -1 with errno set, like the call itself.
template <class Function> auto try_call(const Event& event, Function function) {
  using Result = decltype(function());
  if (const Observer observe = observer.load(std::memory_order_acquire)) {
    if (const int error = observe(event)) {
      errno = error;
      return Result{-1};
    }
  }
  Result result = function();
  while (result == -1 && errno == EINTR) result = function();
  return result;
}

template <class Function>
auto call(std::string_view action, const Event& event, Function function) {
  const auto result = try_call(event, function);
  if (result == -1) fail_io(action, event.path, errno);
  return result;
}

} // namespace rockchuck::os
