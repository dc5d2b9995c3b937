#pragma once

#include <cstdint>

#include "cpu/counter.h"
#include "source.h"

namespace tickwright {

// Keeps the processor awake until the time has passed. It does not yield, which under load can cost
// a whole time slice.
inline void SpinFor(int64_t delay_ns) {
  const int64_t end_ns = UnsteeredNanoseconds() + delay_ns;
  // No turn takes less than a nanosecond, so this ends even on a clock that is broken.
  for (int64_t turn = 0; turn < delay_ns && UnsteeredNanoseconds() < end_ns; ++turn) cpu::Relax();
}

}  // namespace tickwright
