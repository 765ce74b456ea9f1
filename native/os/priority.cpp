#include "os/priority.h"

#ifdef __APPLE__
#include <pthread/qos.h>
#else
#include <unistd.h>
#endif

namespace rockchuck::os {

void lower_thread_priority() {
#ifdef __APPLE__
  pthread_set_qos_class_self_np(QOS_CLASS_UTILITY, 0);
#else
  // On Linux this is the thread's own. It still gets a tenth of a busy core, so it always ends.
  [[maybe_unused]] const int niceness = nice(10);
#endif
}

} // namespace rockchuck::os
