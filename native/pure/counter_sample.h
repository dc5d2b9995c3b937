#pragma once

#include <cstdint>

namespace tickwright {

// The CPU counter and the OS clock at one instant.
struct CounterSample {
  uint64_t count = 0;
  int64_t os_ns = 0;
  // Counts that passed around the OS read: large if the thread was preempted in between.
  uint64_t spread = 0;
};

// `Clocks` has OrderedCount() and OsNanoseconds().
template <class Clocks>
CounterSample TakeSample(Clocks& clocks) {
  const uint64_t before = clocks.OrderedCount();
  const int64_t os_ns = clocks.OsNanoseconds();
  const uint64_t spread = clocks.OrderedCount() - before;
  return {before + (spread / 2), os_ns, spread};
}

template <class Clocks>
CounterSample TakeTightSample(Clocks& clocks) {
  constexpr int kAttempts = 16;
  CounterSample best = TakeSample(clocks);
  for (int attempt = 1; attempt < kAttempts; ++attempt) {
    const CounterSample sample = TakeSample(clocks);
    if (sample.spread < best.spread) best = sample;
  }
  return best;
}

}  // namespace tickwright
