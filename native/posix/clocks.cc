#include "clocks.h"

#include <sys/time.h>

#include <cerrno>

#include "failure.h"

namespace tickwright {
namespace {

constexpr int64_t kMicrosecondsPerSecond = 1'000'000;

int64_t ReadTimeOfDay() {
  timeval time{};
  gettimeofday(&time, nullptr);
  return (int64_t{time.tv_sec} * kMicrosecondsPerSecond) + time.tv_usec;
}

}  // namespace

Outcome<Source> OpenMonotonicClock(clockid_t clock) {
  timespec time{};
  if (clock_gettime(clock, &time) != 0) return {nullptr, DescribeFailure("clock_gettime", errno)};
  return MakeSource<Kind::kMonotonic>(kNanosecondsPerSecond, PosixClock(clock));
}

Outcome<Source> OpenPosixSource(std::string_view name) {
  if (name == "monotonic") return OpenMonotonicClock(CLOCK_MONOTONIC);
  if (name == "monotonic-raw") return OpenMonotonicClock(CLOCK_MONOTONIC_RAW);
  if (name == "realtime") {
    return MakeSource<Kind::kWall>(kNanosecondsPerSecond, PosixClock(CLOCK_REALTIME));
  }
  if (name == "gettimeofday") return MakeSource<Kind::kWall>(kMicrosecondsPerSecond, ReadTimeOfDay);
  return NoSuchSource();
}

int64_t UnsteeredNanoseconds() { return PosixClock(CLOCK_MONOTONIC_RAW)(); }

}  // namespace tickwright
