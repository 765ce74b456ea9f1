// Work that should have only the processor time that the application leaves.
#pragma once

#include <future>

namespace rockchuck::os {

void lower_thread_priority();

// A thread cannot raise its priority again, so this takes one of its own, and waits for it.
template <class Work> auto at_low_priority(Work work) {
  return std::async(std::launch::async,
                    [&] {
                      lower_thread_priority();
                      return work();
                    })
      .get();
}

} // namespace rockchuck::os
