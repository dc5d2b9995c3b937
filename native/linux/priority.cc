#include "../posix/scheduling.h"

namespace tickwright {

// Every raise needs a privilege here, and a new thread has its creator's priority.
void RaiseNewThread(pthread_attr_t& /*attributes*/) {}

}  // namespace tickwright
