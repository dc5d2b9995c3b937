#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "non_copyable.h"

namespace tickwright {

// kNormal is whatever the thread had before it was raised.
enum class Priority : uint8_t { kNormal, kHigh, kRealtime };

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

// Gives the calling thread the shortest time slice, so that it is picked sooner when it wakes, or
// its earlier one back. It needs no privilege, and does nothing except on Linux 6.12 and later.
void ShortenTimeSlice(bool shorten);

}  // namespace tickwright
