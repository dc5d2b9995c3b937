#pragma once

#include <cstdint>

namespace tickwright {

constexpr int64_t kNanosecondsPerSecond = 1'000'000'000;

// Whole seconds and the remainder are converted apart: counts * 10^9 overflows after 15 minutes at
// 10 MHz. Exact for any frequency up to 9.2 GHz.
constexpr int64_t CountsToNanoseconds(int64_t counts, int64_t frequency) {
  if (frequency == kNanosecondsPerSecond) return counts;
  return (counts / frequency * kNanosecondsPerSecond) +
         (counts % frequency * kNanosecondsPerSecond / frequency);
}

}  // namespace tickwright
