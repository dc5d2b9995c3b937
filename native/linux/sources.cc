#include "../posix/clocks.h"
#include "synced_source.h"

namespace tickwright {

Outcome<Source> OpenOsSource(std::string_view name) {
  if (name == "tsc-synced") return OpenSyncedSource();
  if (name == "monotonic-coarse") return OpenMonotonicClock(CLOCK_MONOTONIC_COARSE);
  if (name == "boottime") return OpenMonotonicClock(CLOCK_BOOTTIME);
  return OpenPosixSource(name);
}

}  // namespace tickwright
