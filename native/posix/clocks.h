#pragma once

#include <ctime>
#include <string_view>

#include "../source.h"

namespace tickwright {

class PosixClock {
 public:
  explicit PosixClock(clockid_t clock) : clock_(clock) {}

  int64_t operator()() const {
    timespec time{};
    get_time_(clock_, &time);
    return (int64_t{time.tv_sec} * kNanosecondsPerSecond) + time.tv_nsec;
  }

 private:
  // A plain call would fetch this from the table of imports, which is one more cold page.
  int (*get_time_)(clockid_t, timespec*) = clock_gettime;
  clockid_t clock_;
};

Outcome<Source> OpenMonotonicClock(clockid_t clock);

// The sources that Linux and macOS share.
Outcome<Source> OpenPosixSource(std::string_view name);

}  // namespace tickwright
