#pragma once

#include <cstdint>

#include "outcome.h"
#include "pinned.h"

namespace tickwright {

// The OS's most punctual one-shot timer. One thread arms it while another waits on it.
class OsTimer : Pinned {
 public:
  virtual ~OsTimer() = default;

  // Replaces any earlier setting. The delay is at least 1.
  virtual void Arm(int64_t delay_ns) = 0;
  virtual void Disarm() = 0;
  // Blocks until the timer fires. False if the timer is broken.
  virtual bool Wait() = 0;
  [[nodiscard]] virtual const char* api() const = 0;
};

Outcome<OsTimer> OpenOsTimer();

// Blocks the calling thread, as punctually as the OS can. It may return early.
void BlockFor(int64_t delay_ns);

}  // namespace tickwright
