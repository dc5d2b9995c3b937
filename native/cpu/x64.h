#pragma once

#include <cstdint>

#ifdef _MSC_VER
#include <intrin.h>
#else
#include <x86intrin.h>
#endif

namespace tickwright::cpu {

constexpr bool kHasCounter = true;

inline uint64_t Count() { return __rdtsc(); }

inline uint64_t OrderedCount() {
  _mm_lfence();
  const uint64_t count = __rdtsc();
  _mm_lfence();
  return count;
}

// CPUID states the rate on few processors, and hypervisors pass on figures that do not hold.
inline int64_t StatedFrequency() { return 0; }

inline void Relax() { _mm_pause(); }

}  // namespace tickwright::cpu
