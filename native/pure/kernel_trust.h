#pragma once

#include <string>

namespace tickwright {

// Empty if the CPU counter can stand in for the OS clock. CPUID's invariant bit is not asked: it
// says nothing of agreement between cores, which the kernel checks before it uses the counter.
inline std::string WhyCounterIsUntrusted(const std::string& kernel_clocksource) {
  if (kernel_clocksource == "tsc") return "";
  if (kernel_clocksource.empty()) return "the kernel's clocksource cannot be read from /sys";
  return "the kernel's clocksource is " + kernel_clocksource + ", not tsc";
}

}  // namespace tickwright
