#include <fcntl.h>

#include <array>

#include "../cpu/counter.h"
#include "../posix/clocks.h"
#include "../posix/descriptor.h"
#include "../pure/counter_discipline.h"
#include "../pure/kernel_trust.h"

namespace tickwright {
namespace {

struct MonotonicClocks {
  static uint64_t Count() { return cpu::Count(); }
  static uint64_t OrderedCount() { return cpu::OrderedCount(); }
  [[nodiscard]] int64_t OsNanoseconds() const { return monotonic(); }

  PosixClock monotonic{CLOCK_MONOTONIC};
};

// The CPU counter, kept in step with CLOCK_MONOTONIC.
class SyncedSource final : public Source {
 public:
  static constexpr bool kNeverRepeats = true;

  SyncedSource() : Source(kNanosecondsPerSecond) {}

  int64_t Raw() override { return discipline_.Nanoseconds(); }
  int64_t Nanoseconds() { return discipline_.Nanoseconds(); }
  [[nodiscard]] ReadCallbacks Callbacks(bool on_fast_path) const override {
    return ReadCallbacksOf<SyncedSource>(on_fast_path);
  }
  [[nodiscard]] bool degraded() const override { return discipline_.gave_up(); }

 private:
  CounterDiscipline<MonotonicClocks> discipline_;
};

std::string KernelClocksource() {
  const Descriptor file(open("/sys/devices/system/clocksource/clocksource0/current_clocksource",
                             O_RDONLY | O_CLOEXEC));
  std::array<char, 64> text{};
  const ssize_t length = read(file.get(), text.data(), text.size());
  // Less the newline.
  return length > 0 ? std::string(text.data(), static_cast<size_t>(length) - 1) : "";
}

// Only where the kernel trusts the counter.
Outcome<Source> OpenSyncedSource() {
  if (!cpu::kHasCounter) return {nullptr, "it needs an x64 processor"};
  const std::string reason = WhyCounterIsUntrusted(KernelClocksource());
  if (!reason.empty()) return {nullptr, reason};
  return {std::make_unique<SyncedSource>(), ""};
}

}  // namespace

Outcome<Source> OpenOsSource(std::string_view name) {
  if (name == "tsc-synced") return OpenSyncedSource();
  if (name == "monotonic-coarse") return OpenMonotonicClock(CLOCK_MONOTONIC_COARSE);
  if (name == "boottime") return OpenMonotonicClock(CLOCK_BOOTTIME);
  return OpenPosixSource(name);
}

}  // namespace tickwright
