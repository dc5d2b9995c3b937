#include <cstdint>
#include <initializer_list>
#include <random>

#include "../../native/pure/kernel_trust.h"
#include "../../native/pure/resolution_count.h"
#include "../../native/pure/wrap_widener.h"
#include "../../native/source.h"
#include "expect.h"

// Stands in for the runtime: here a call is its own data.
napi_status napi_get_cb_info(napi_env /*env*/, napi_callback_info cbinfo, size_t* /*argc*/,
                             napi_value* /*argv*/, napi_value* /*this_arg*/, void** data) {
  *data = cbinfo;
  return napi_ok;
}

namespace tickwright {
namespace {

void ScalesWithoutOverflow() {
  EXPECT(CountsToNanoseconds(19'000'000'000, 1'000'000'000) == 19'000'000'000);
  EXPECT(CountsToNanoseconds(11'805'311'708'520, 10'000'000) == 1'180'531'170'852'000);
  EXPECT(CountsToNanoseconds(24'000'000, 24'000'000) == kNanosecondsPerSecond);
  EXPECT(CountsToNanoseconds(3'335'439, 3'335'439) == kNanosecondsPerSecond);
}

void ScalesAsWideIntegersDo() {
  // NOLINTNEXTLINE(bugprone-random-generator-seed,cert-msc32-c,cert-msc51-cpp): must be repeatable.
  std::mt19937_64 random(60);
  for (int round = 0; round < 100'000; ++round) {
    const auto frequency = static_cast<int64_t>(1 + (random() % 9'200'000'000));
    const auto counts = static_cast<int64_t>(random()) % (frequency * 900'000'000);
    EXPECT(CountsToNanoseconds(counts, frequency) ==
           static_cast<__int128>(counts) * kNanosecondsPerSecond / frequency);
  }
}

void WidensAcrossWraps() {
  const WrapWidener widener(4'294'967'290, 1000);
  const int64_t first = widener.Widen(4'294'967'290, 1000);
  EXPECT(widener.Widen(5, 1000) - first == 11);
  EXPECT(widener.Widen(5, 1016) - first == 11);
  EXPECT(widener.Widen(4'294'967'289, 1000) - first == -1);
  const int64_t three_wraps_ms = int64_t{3} << 32;
  EXPECT(widener.Widen(5, 1000 + three_wraps_ms) - first == three_wraps_ms + 11);
}

template <Kind kKind>
void ExpectReadings(std::initializer_list<int64_t> counts, std::initializer_list<int64_t> times) {
  int64_t count = *counts.begin();
  const auto source = MakeSource<kKind>(10'000'000, [&count] { return count; }).value;
  const int64_t* expected_ns = times.begin();
  for (const int64_t next : counts) {
    count = next;
    for (const bool on_fast_path : {false, true}) {
      Slot slot{0, 0, 7};
      ReadTarget target{source.get(), &slot};
      fast_path_target = on_fast_path ? target : ReadTarget{};
      auto* call = reinterpret_cast<napi_callback_info>(on_fast_path ? nullptr : &target);
      source->Callbacks(on_fast_path).ticks(nullptr, call);
      source->Callbacks(on_fast_path).milliseconds(nullptr, call);
      fast_path_target = {};
      EXPECT(slot.count == *expected_ns + 7);
      EXPECT(slot.milliseconds == static_cast<double>(slot.count) / 1e6);
    }
    ++expected_ns;
    EXPECT(source->Raw() == next);
  }
}

void HidesBackwardStepsOfMonotonicSourcesOnly() {
  ExpectReadings<Kind::kMonotonic>({1000, 999, 1001}, {0, 0, 100});
  ExpectReadings<Kind::kWall>({1000, 999, 1001}, {0, -100, 100});
}

void GoesOnAfterAReset() {
  ExpectReadings<Kind::kMonotonic>({9'000'000'000, 9'000'000'010, 5, 6}, {0, 1000, 1000, 1100});
}

void FitsFileTime() {
  ExpectReadings<Kind::kWall>({134'000'000'000'000'000, 134'000'000'000'000'007}, {0, 700});
}

void TrustsTheCounterOnlyWhereTheKernelDoes() {
  EXPECT(WhyCounterIsUntrusted("tsc").empty());
  EXPECT(WhyCounterIsUntrusted("hpet") == "the kernel's clocksource is hpet, not tsc");
  EXPECT(!WhyCounterIsUntrusted("tsc-early").empty());
  EXPECT(!WhyCounterIsUntrusted("").empty());
}

struct Ledger {
  uint32_t open_ms = 0;
  bool throttled = true;
};

struct RecordingOs {
  Ledger* ledger;

  [[nodiscard]] bool BeginPeriod(uint32_t period_ms) const {
    if (period_ms > 100) return false;
    ledger->open_ms += period_ms;
    return true;
  }
  void EndPeriod(uint32_t period_ms) const { ledger->open_ms -= period_ms; }
  void AllowThrottling(bool allowed) const { ledger->throttled = allowed; }
};

void PairsEveryPeriod() {
  Ledger ledger;
  ResolutionCount<RecordingOs> count({&ledger});
  EXPECT(!count.Acquire(500) && count.holders() == 0 && ledger.throttled);
  EXPECT(count.Acquire(1) && count.Acquire(4));
  count.Release(1);
  EXPECT(ledger.open_ms == 4 && !ledger.throttled);
  count.Release(4);
  EXPECT(ledger.open_ms == 0 && ledger.throttled && count.holders() == 0);
}

}  // namespace
}  // namespace tickwright

int main() {
  using namespace tickwright;
  ScalesWithoutOverflow();
  ScalesAsWideIntegersDo();
  WidensAcrossWraps();
  HidesBackwardStepsOfMonotonicSourcesOnly();
  GoesOnAfterAReset();
  FitsFileTime();
  TrustsTheCounterOnlyWhereTheKernelDoes();
  PairsEveryPeriod();
  std::puts("passed");
}
