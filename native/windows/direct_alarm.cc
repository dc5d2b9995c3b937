#include "../bindings/alarm.h"

namespace tickwright {

// On Windows libuv polls only sockets.
std::unique_ptr<Alarm> OpenDirectAlarm(napi_env /*env*/, napi_value /*callback*/) {
  return nullptr;
}

}  // namespace tickwright
