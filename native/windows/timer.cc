#include "../os_timer.h"
#include "../timer_pool.h"
#include "../timer_resolution.h"
#include "handle.h"

namespace tickwright {
namespace {

// CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, which older SDKs lack and Windows before 10 1803 refuses.
constexpr DWORD kHighResolution = 2;

HANDLE CreateTimer(DWORD flags) {
  return CreateWaitableTimerExW(nullptr, nullptr, flags, SYNCHRONIZE | TIMER_MODIFY_STATE);
}

class WaitableTimer final : public OsTimer {
 public:
  WaitableTimer(HANDLE handle, bool high_resolution)
      : handle_(handle), high_resolution_(high_resolution) {}

  void Arm(int64_t delay_ns) override {
    if (!high_resolution_ && !hold_) hold_ = HoldTimerResolution(1);
    // In units of 100 ns. Negative means relative; a positive time would follow the wall clock.
    LARGE_INTEGER due{};
    due.QuadPart = -((delay_ns + 99) / 100);
    SetWaitableTimer(handle_.get(), &due, 0, nullptr, nullptr, FALSE);
  }

  void Rest() override { hold_.reset(); }

  TimerStatus Wait() override {
    if (WaitForSingleObject(handle_.get(), INFINITE) == WAIT_OBJECT_0) return {true, {}};
    return {false, DescribeLastError("WaitForSingleObject")};
  }

  [[nodiscard]] const char* api() const override {
    return high_resolution_ ? "high-resolution waitable timer"
                            : "waitable timer under timeBeginPeriod";
  }

 private:
  Handle handle_;
  bool high_resolution_;
  std::unique_ptr<ResolutionHold> hold_;
};

}  // namespace

Outcome<OsTimer> OpenOsTimer() {
  for (const DWORD flags : {kHighResolution, DWORD{0}}) {
    HANDLE handle = CreateTimer(flags);
    if (handle != nullptr) return {std::make_unique<WaitableTimer>(handle, flags != 0), ""};
  }
  return {nullptr, DescribeLastError("CreateWaitableTimerExW")};
}

// A high-resolution timer rounds to about 0.5 ms, and the other kind to the period that Arm holds.
int64_t ShortestNapNs() {
  return Handle(CreateTimer(kHighResolution)).get() != nullptr ? 500'000 : 1'000'000;
}

// Sleep counts in whole ticks of the system timer, so it comes second.
void BlockFor(int64_t delay_ns) {
  static TimerPool pool(OpenOsTimer);
  if (!pool.BlockFor(delay_ns)) Sleep(static_cast<DWORD>(delay_ns / 1'000'000));
}

}  // namespace tickwright
