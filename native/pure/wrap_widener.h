#pragma once

#include <cstdint>

namespace tickwright {

// Widens a 32-bit millisecond counter to 64 bits. A 64-bit reference of the same time, however
// coarse, tells how many times it has wrapped, so it need not be read once in every 49.7 days.
class WrapWidener {
 public:
  WrapWidener(uint32_t reading, int64_t reference) : lead_(int64_t{reading} - reference) {}

  [[nodiscard]] int64_t Widen(uint32_t reading, int64_t reference) const {
    const int64_t expected = reference + lead_;
    return expected + static_cast<int32_t>(reading - static_cast<uint32_t>(expected));
  }

 private:
  int64_t lead_;
};

}  // namespace tickwright
