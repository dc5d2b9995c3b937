#pragma once

#include <napi.h>

namespace tickwright {

// createAlarm(callback, direct): { api, direct, arm(delayNs), disarm, ref, unref, close }
Napi::Value BindAlarm(const Napi::CallbackInfo& call);

}  // namespace tickwright
