#pragma once

#include <napi.h>

namespace tickwright {

// createAlarm(callback): { api, arm(delayNs), disarm, ref, unref }. It starts disarmed and unref'd,
// and lives as long as its environment.
Napi::Value BindAlarm(const Napi::CallbackInfo& call);

}  // namespace tickwright
