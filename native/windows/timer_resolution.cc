#include "../timer_resolution.h"

#include <windows.h>
// Needs windows.h first.
#include <mmsystem.h>

#include "../pure/resolution_count.h"
#include "handle.h"

namespace tickwright {
namespace {

// PROCESS_POWER_THROTTLING_IGNORE_TIMER_RESOLUTION, which older SDKs lack.
constexpr ULONG kIgnoreTimerResolution = 4;

// GetProcessInformation or SetProcessInformation, looked up by name: Wine 8 lacks the first, and
// ends a process that calls it.
bool CallWithThrottling(const char* name, PROCESS_POWER_THROTTLING_STATE& state) {
  const auto call =
      FindFunction<decltype(SetProcessInformation)>(GetModuleHandleW(L"kernel32.dll"), name);
  if (call == nullptr) return false;
  return call(GetCurrentProcess(), ProcessPowerThrottling, &state, sizeof state) != 0;
}

class WindowsTimerSettings {
 public:
  static bool BeginPeriod(uint32_t period_ms) {
    TIMECAPS range{};
    return timeGetDevCaps(&range, sizeof range) == MMSYSERR_NOERROR &&
           period_ms >= range.wPeriodMin && period_ms <= range.wPeriodMax &&
           timeBeginPeriod(period_ms) == TIMERR_NOERROR;
  }

  static void EndPeriod(uint32_t period_ms) { timeEndPeriod(period_ms); }

  // Windows 11 ignores the period of a process whose windows are hidden, unless the process takes
  // control of that policy and turns it off.
  void AllowThrottling(bool allowed) {
    // Windows 10 refuses the opt-out, but would take the undoing, and forget the host's policies.
    if (allowed && !opted_out_) return;
    // The same masks hold the host's other policies. They can be read from Windows 11 22H2 on.
    PROCESS_POWER_THROTTLING_STATE state{PROCESS_POWER_THROTTLING_CURRENT_VERSION, 0, 0};
    CallWithThrottling("GetProcessInformation", state);
    if (!allowed) {
      host_control_ = state.ControlMask & kIgnoreTimerResolution;
      host_state_ = state.StateMask & kIgnoreTimerResolution;
    }
    state.ControlMask &= ~kIgnoreTimerResolution;
    state.StateMask &= ~kIgnoreTimerResolution;
    state.ControlMask |= allowed ? host_control_ : kIgnoreTimerResolution;
    state.StateMask |= allowed ? host_state_ : 0;
    opted_out_ = CallWithThrottling("SetProcessInformation", state) && !allowed;
  }

 private:
  bool opted_out_ = false;
  ULONG host_control_ = 0;
  ULONG host_state_ = 0;
};

// Exclusive access to the process's one count, for as long as it lives.
class LockedCount : NonCopyable {
 public:
  LockedCount() { AcquireSRWLockExclusive(&lock_); }
  ~LockedCount() { ReleaseSRWLockExclusive(&lock_); }

  ResolutionCount<WindowsTimerSettings>* operator->() const { return &count_; }

 private:
  static inline SRWLOCK lock_ = SRWLOCK_INIT;
  static inline ResolutionCount<WindowsTimerSettings> count_;
};

class PeriodHold final : public ResolutionHold {
 public:
  explicit PeriodHold(uint32_t period_ms) : period_ms_(period_ms) {}
  ~PeriodHold() override { LockedCount()->Release(period_ms_); }

 private:
  uint32_t period_ms_;
};

}  // namespace

std::unique_ptr<ResolutionHold> HoldTimerResolution(uint32_t period_ms) {
  if (!LockedCount()->Acquire(period_ms)) return nullptr;
  return std::make_unique<PeriodHold>(period_ms);
}

int TimerResolutionHolders() { return LockedCount()->holders(); }

}  // namespace tickwright
