#pragma once

#include <cstdint>

namespace tickwright::cpu {

constexpr bool kHasCounter = true;

// Without the barrier, reads of the counter may be speculated and so come out of order.
inline uint64_t Count() {
  uint64_t count = 0;
  __asm__ volatile("isb\n\tmrs %0, cntvct_el0" : "=r"(count) : : "memory");
  return count;
}

inline uint64_t OrderedCount() {
  const uint64_t count = Count();
  __asm__ volatile("isb" : : : "memory");
  return count;
}

inline int64_t StatedFrequency() {
  uint64_t frequency = 0;
  __asm__ volatile("mrs %0, cntfrq_el0" : "=r"(frequency));
  return static_cast<uint32_t>(frequency);
}

inline void Relax() { __asm__ volatile("yield"); }

}  // namespace tickwright::cpu
