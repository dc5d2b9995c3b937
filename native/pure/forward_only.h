#pragma once

#include <cstdint>

namespace tickwright {

// Hides the backward steps of a source that promises to have none. Starts at zero.
class ForwardOnly {
 public:
  int64_t Next(int64_t reading_ns) {
    const int64_t shifted_ns = reading_ns + shift_ns_;
    if (shifted_ns >= latest_ns_) {
      latest_ns_ = shifted_ns;
    } else if (latest_ns_ - shifted_ns > kLongestWaitNs) {
      shift_ns_ += latest_ns_ - shifted_ns;
    }
    return latest_ns_;
  }

 private:
  // A longer step is a counter that was reset: waiting for it to catch up would freeze time.
  static constexpr int64_t kLongestWaitNs = 1'000'000'000;

  int64_t latest_ns_ = 0;
  int64_t shift_ns_ = 0;
};

}  // namespace tickwright
