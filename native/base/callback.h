// A reference to a function object, for passing a lambda through a virtual call without allocating.
#pragma once

#include <utility>

namespace rockchuck {

template <class Signature> class Callback;

template <class Result, class... Arguments> class Callback<Result(Arguments...)> {
public:
  template <class Function>
  Callback(const Function& function)
      : function_(&function), call_([](const void* target, Arguments... arguments) -> Result {
          return (*static_cast<const Function*>(target))(std::forward<Arguments>(arguments)...);
        }) {}

  Result operator()(Arguments... arguments) const {
    return call_(function_, std::forward<Arguments>(arguments)...);
  }

private:
  const void* function_;
  Result (*call_)(const void*, Arguments...);
};

} // namespace rockchuck
