#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "non_copyable.h"

namespace tickwright {

// In rising order. kNormal is whatever the thread had before it was raised. kResponsive differs
// from kHigh only on Linux, where it is the part of kHigh that needs no privilege.
enum class Priority : uint8_t { kNormal, kResponsive, kHigh, kRealtime };

// Changes one thread's priority, and remembers what it was. A thread that is already above a level
// is not lowered to it.
class PriorityControl : NonCopyable {
 public:
  virtual ~PriorityControl() = default;

  // Empty on success. Otherwise nothing has changed, and it says what would allow the change.
  virtual std::string Set(Priority priority) = 0;
};

// Each OS defines this. The result is for use on the calling thread only.
std::unique_ptr<PriorityControl> ControlThisThread();

}  // namespace tickwright
