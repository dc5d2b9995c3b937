#pragma once

#include <pthread.h>

#include <memory>

#include "../priority.h"

// Linux and macOS each define these two.
namespace tickwright {

// Raises a thread that is about to be made, as far as needs no privilege.
void RaiseNewHelper(pthread_attr_t& attributes);

// The thread must not be joined while the result lives.
std::unique_ptr<PriorityControl> ControlHelper(pthread_t helper);

}  // namespace tickwright
