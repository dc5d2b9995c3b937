#pragma once

#include <cstdint>
#include <ctime>

#include "../pure/scale.h"

namespace tickwright {

inline timespec ToTimespec(int64_t nanoseconds) {
  timespec time{};
  time.tv_sec = static_cast<time_t>(nanoseconds / kNanosecondsPerSecond);
  time.tv_nsec = static_cast<long>(nanoseconds % kNanosecondsPerSecond);
  return time;
}

}  // namespace tickwright
