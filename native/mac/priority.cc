#include <pthread/qos.h>

#include "../posix/scheduling.h"

namespace tickwright {

// Otherwise it gets the default class, which is below that of an app's main thread.
void RaiseNewThread(pthread_attr_t& attributes) {
  pthread_attr_set_qos_class_np(&attributes, QOS_CLASS_USER_INTERACTIVE, 0);
}

}  // namespace tickwright
