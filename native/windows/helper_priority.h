#pragma once

#include <windows.h>

#include <memory>

#include "../priority.h"

namespace tickwright {

// To the top of the range that needs no privilege, above any thread at kHigh.
void RaiseNewHelper(HANDLE helper);

// The handle must stay open while the result lives.
std::unique_ptr<PriorityControl> ControlHelper(HANDLE helper);

}  // namespace tickwright
