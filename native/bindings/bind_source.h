#pragma once

#include <napi.h>

namespace tickwright {

// openSource(name): { frequency, slot, readMs, readTicks, readRaw, degraded, close }
Napi::Value BindSource(const Napi::CallbackInfo& call);

}  // namespace tickwright
