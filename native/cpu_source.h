#pragma once

#include <optional>
#include <vector>

#include "pure/counter_sample.h"
#include "source.h"

namespace tickwright {

// The first call in a process takes 10 ms where the counter's rate has to be measured.
Outcome<Source> OpenCpuSource();

// Reads the counter and the OS clock on one core. Empty if no thread can be put there.
std::optional<CounterSample> SampleOnCore(int core);

// Each OS defines these two. No core is listed where threads cannot be pinned.
std::vector<int> ListCores();
bool PinThisThread(int core);

}  // namespace tickwright
