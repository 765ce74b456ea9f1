#include "os/thread.h"

#include "os/system_call.h"

namespace rockchuck::os {

Thread::Thread(std::function<void()> work) : work_(std::move(work)) {
  constexpr size_t kStackBytes = size_t{4} << 20;
  const auto run = [](void* self) -> void* {
    static_cast<Thread*>(self)->work_();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  const int error = pthread_create(&thread_, &attributes, run, this);
  pthread_attr_destroy(&attributes);
  if (error != 0) fail_io("start", "a thread", error);
}

} // namespace rockchuck::os
