#pragma once

#include <napi.h>

namespace tickwright {

// createAlarm(callback, direct): { api, direct, arm(delayNs), ref, unref, close }
Napi::Value BindAlarm(const Napi::CallbackInfo& call);

// openSource(name): { frequency, slot, readMs, readTicks, readRaw, degraded, close }
Napi::Value BindSource(const Napi::CallbackInfo& call);

}  // namespace tickwright
