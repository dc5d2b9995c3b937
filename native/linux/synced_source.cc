#include "synced_source.h"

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
  static int64_t OsNanoseconds() { return ReadClock(CLOCK_MONOTONIC); }
};

class SyncedSource final : public Source {
 public:
  SyncedSource() : Source(kNanosecondsPerSecond) {}

  int64_t Raw() override { return discipline_.Nanoseconds(); }
  int64_t Nanoseconds() override { return discipline_.Nanoseconds(); }
  Extrapolation* stretch() override { return &discipline_.stretch(); }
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

}  // namespace

Outcome<Source> OpenSyncedSource() {
  if (!cpu::kHasCounter) return {nullptr, "it needs an x64 processor"};
  const std::string objection = WhyCounterIsUntrusted(KernelClocksource());
  if (!objection.empty()) return {nullptr, objection};
  return {std::make_unique<SyncedSource>(), ""};
}

}  // namespace tickwright
