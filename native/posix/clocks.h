#pragma once

#include <ctime>
#include <string_view>

#include "../source.h"

namespace tickwright {

inline int64_t ReadClock(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return (int64_t{time.tv_sec} * kNanosecondsPerSecond) + time.tv_nsec;
}

Outcome<Source> OpenMonotonicClock(clockid_t clock);

// The sources that Linux and macOS share.
Outcome<Source> OpenPosixSource(std::string_view name);

}  // namespace tickwright
