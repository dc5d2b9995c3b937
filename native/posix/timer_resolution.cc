#include "../timer_resolution.h"

// Only Windows has a timer resolution to ask for.
namespace tickwright {

std::unique_ptr<ResolutionHold> HoldTimerResolution(uint32_t /*period_ms*/) { return nullptr; }

int TimerResolutionHolders() { return 0; }

}  // namespace tickwright
