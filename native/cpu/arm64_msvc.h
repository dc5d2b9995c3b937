#pragma once

#include <intrin.h>

#include <cstdint>

namespace tickwright::cpu {

constexpr bool kHasCounter = true;

// MSVC has no inline assembly: these are the encodings of cntfrq_el0 and cntvct_el0.
constexpr int kFrequencyRegister = 0x5F00;
constexpr int kCountRegister = 0x5F02;

inline uint64_t Count() {
  __isb(_ARM64_BARRIER_SY);
  return static_cast<uint64_t>(_ReadStatusReg(kCountRegister));
}

inline uint64_t OrderedCount() {
  const uint64_t count = Count();
  __isb(_ARM64_BARRIER_SY);
  return count;
}

inline int64_t StatedFrequency() {
  return static_cast<uint32_t>(_ReadStatusReg(kFrequencyRegister));
}

inline void Relax() { __yield(); }

}  // namespace tickwright::cpu
