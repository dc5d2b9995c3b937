#pragma once

#include <cstdint>

namespace tickwright {

// Counts the holders of a finer timer resolution. `Os` has BeginPeriod(ms), EndPeriod(ms) and
// AllowThrottling(bool). The caller provides the lock.
template <class Os>
class ResolutionCount {
 public:
  constexpr explicit ResolutionCount(Os os = {}) noexcept : os_(os) {}

  // Only a call that returned true is to be released.
  bool Acquire(uint32_t period_ms) {
    if (!os_.BeginPeriod(period_ms)) return false;
    if (holders_++ == 0) os_.AllowThrottling(false);
    return true;
  }

  void Release(uint32_t period_ms) {
    os_.EndPeriod(period_ms);
    if (--holders_ == 0) os_.AllowThrottling(true);
  }

  [[nodiscard]] int holders() const { return holders_; }

 private:
  Os os_;
  int holders_ = 0;
};

}  // namespace tickwright
