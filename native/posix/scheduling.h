#pragma once

#include <pthread.h>

// Linux and macOS each define this.
namespace tickwright {

// Raises a thread that is about to be made, as far as needs no privilege.
void RaiseNewThread(pthread_attr_t& attributes);

}  // namespace tickwright
