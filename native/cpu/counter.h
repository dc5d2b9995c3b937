#pragma once

// Each file defines, in namespace tickwright::cpu:
//   kHasCounter        whether the rest means anything
//   Count()            the counter, at the least cost
//   OrderedCount()     the counter, after all earlier instructions and before all later ones
//   StatedFrequency()  its rate in Hz, or 0 if it has to be measured
//   Relax()            the hint for a spin loop
#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#include "x64.h"
#elif defined(__aarch64__)
#include "arm64.h"
#elif defined(_M_ARM64)
#include "arm64_msvc.h"
#else
#include "none.h"
#endif
