#pragma once

#include <cstdint>

// Lets a source build on any other processor offer the OS clocks.
namespace tickwright::cpu {

constexpr bool kHasCounter = false;

inline uint64_t Count() { return 0; }
inline uint64_t OrderedCount() { return 0; }
inline int64_t StatedFrequency() { return 0; }
inline void Relax() {}

}  // namespace tickwright::cpu
