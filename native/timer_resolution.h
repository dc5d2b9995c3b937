#pragma once

#include <cstdint>
#include <memory>

#include "non_copyable.h"

namespace tickwright {

// Keeps the system timer at a finer resolution until it is destroyed.
class ResolutionHold : NonCopyable {
 public:
  virtual ~ResolutionHold() = default;
};

// Null if the OS refuses, or has no such setting.
std::unique_ptr<ResolutionHold> HoldTimerResolution(uint32_t period_ms);

// In the whole process.
int TimerResolutionHolders();

}  // namespace tickwright
