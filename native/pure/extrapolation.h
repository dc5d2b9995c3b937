#pragma once

#include <algorithm>
#include <cstdint>

namespace tickwright {

// A short window of time that can be told from the CPU counter alone. Each reading is later
// than the last.
class Extrapolation {
 public:
  // Returns false if `count` is outside the window, and the OS clock has to be asked.
  bool TryAdvance(uint64_t count) {
    // Unsigned, so that a counter that went back is outside like one that leapt ahead.
    const uint64_t distance = count - first_count_;
    const int64_t time_ns = first_ns_ + static_cast<int64_t>((distance * slope_) >> kSlopeBits);
    // The second test also keeps a counter that has stopped from freezing time.
    if (distance >= length_counts_ || time_ns <= latest_ns_) return false;
    latest_ns_ = time_ns;
    return true;
  }

  // Takes a reading of the OS clock, or a nanosecond more than the last if that is later.
  void AdvanceTo(int64_t time_ns) { latest_ns_ = std::max(latest_ns_ + 1, time_ns); }

  [[nodiscard]] int64_t latest_ns() const { return latest_ns_; }

  void Begin(uint64_t count, int64_t time_ns, double ns_per_count) {
    first_count_ = count;
    first_ns_ = time_ns;
    length_counts_ = static_cast<uint64_t>(kLengthNs / ns_per_count);
    slope_ = static_cast<uint64_t>(ns_per_count * static_cast<double>(uint64_t{1} << kSlopeBits));
  }

  void End() { length_counts_ = 0; }

  // NTP changes the OS clock's rate by up to 500 ppm: half a microsecond over this long.
  static constexpr int64_t kLengthNs = 1'000'000;

 private:
  static constexpr int kSlopeBits = 32;

  uint64_t first_count_ = 0;
  uint64_t length_counts_ = 0;
  uint64_t slope_ = 0;
  int64_t first_ns_ = 0;
  int64_t latest_ns_ = INT64_MIN;
};

}  // namespace tickwright
