#pragma once

#include "../os_timer.h"

namespace tickwright {

// A timer whose descriptor is readable from when it fires until it is polled or armed.
class PollableTimer : public OsTimer {
 public:
  // Like Wait, but returns at once. The descriptor must have been made non-blocking.
  virtual TimerStatus Poll() = 0;
  [[nodiscard]] virtual int descriptor() const = 0;
};

Outcome<PollableTimer> OpenPollableTimer();

}  // namespace tickwright
