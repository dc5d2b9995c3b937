#pragma once

#include "../source.h"

namespace tickwright {

// The CPU counter, kept in step with CLOCK_MONOTONIC. Only where the kernel trusts the counter.
Outcome<Source> OpenSyncedSource();

}  // namespace tickwright
