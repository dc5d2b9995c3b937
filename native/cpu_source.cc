#include "cpu_source.h"

#include <atomic>

#include "cpu/counter.h"
#include "os_timer.h"
#include "thread.h"

namespace tickwright {
namespace {

struct UnsteeredClocks {
  static uint64_t OrderedCount() { return cpu::OrderedCount(); }
  static int64_t OsNanoseconds() { return UnsteeredNanoseconds(); }
};

int64_t MeasureFrequency() {
  // Samples are good to some tens of nanoseconds, so this gives the rate to a few ppm.
  constexpr int64_t kBaselineNs = 10'000'000;
  // What CountsToNanoseconds can scale.
  constexpr double kHighestHz = 9.2e9;
  UnsteeredClocks clocks;
  const CounterSample first = TakeTightSample(clocks);
  BlockFor(kBaselineNs);
  const CounterSample last = TakeTightSample(clocks);
  if (last.os_ns <= first.os_ns) return 0;
  const double hz = static_cast<double>(last.count - first.count) * kNanosecondsPerSecond /
                    static_cast<double>(last.os_ns - first.os_ns);
  return hz <= kHighestHz ? static_cast<int64_t>(hz) : 0;
}

// One figure for the process, so that the clocks of all its threads run at one pace.
int64_t Frequency() {
  static std::atomic<int64_t> shared{0};
  int64_t known = shared.load();
  if (known != 0) return known;
  const int64_t stated = cpu::StatedFrequency();
  shared.compare_exchange_strong(known, stated != 0 ? stated : MeasureFrequency());
  return shared.load();
}

}  // namespace

Outcome<Source> OpenCpuSource() {
  if (!cpu::kHasCounter) return {nullptr, "it needs an x64 or arm64 processor"};
  const int64_t frequency = Frequency();
  if (frequency == 0) return {nullptr, "the CPU counter's rate could not be measured"};
  return MakeSource<Kind::kMonotonic>(frequency, [] { return static_cast<int64_t>(cpu::Count()); });
}

std::optional<CounterSample> SampleOnCore(int core) {
  struct Request {
    int core;
    std::optional<CounterSample> sample;
  } request{core, std::nullopt};
  // A thread of its own, so that the caller's affinity is never touched.
  StartThread(
      [](void* argument) {
        auto* asked = static_cast<Request*>(argument);
        UnsteeredClocks clocks;
        if (PinThisThread(asked->core)) asked->sample = TakeTightSample(clocks);
      },
      &request)
      .value.reset();
  return request.sample;
}

}  // namespace tickwright
