#pragma once

#include <cstdint>
#include <string>

#include "non_copyable.h"
#include "outcome.h"

namespace tickwright {

struct TimerStatus {
  bool fired = false;
  // Empty unless the timer is broken.
  std::string failure;
};

// The OS's most punctual one-shot timer. One thread may arm it while another waits on it.
class OsTimer : NonCopyable {
 public:
  virtual ~OsTimer() = default;

  // Replaces any earlier setting. The delay is at least 1.
  virtual void Arm(int64_t delay_ns) = 0;
  // Gives up whatever Arm took besides the timer, once that has fired and is to lie idle.
  virtual void Rest() {}
  // Blocks until the timer fires or breaks.
  virtual TimerStatus Wait() = 0;
  [[nodiscard]] virtual const char* api() const = 0;
};

Outcome<OsTimer> OpenOsTimer();

// Blocks the calling thread, as punctually as the OS can. It may return early.
void BlockFor(int64_t delay_ns);

// A shorter BlockFor takes about this long anyway.
int64_t ShortestNapNs();

}  // namespace tickwright
