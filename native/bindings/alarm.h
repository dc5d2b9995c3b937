#pragma once

#include <node_api.h>

#include <memory>

#include "../os_timer.h"

namespace tickwright {

// Calls a JavaScript function when its timer fires, or once with the reason if the timer breaks.
// It starts disarmed and unref'd. Destroying it frees everything and ends the calls; that is
// allowed inside the function, and must happen before the environment is gone.
class Alarm : NonCopyable {
 public:
  virtual ~Alarm() = default;

  // Null if the runtime, as it shuts down, has already stopped the alarm.
  virtual OsTimer* timer() = 0;
  virtual void KeepLoopAlive(bool keep) = 0;
};

// The event loop polls the timer itself. Null where that cannot be had.
std::unique_ptr<Alarm> OpenDirectAlarm(napi_env env, napi_value callback);

// A helper thread waits on the timer, and then wakes the event loop.
Outcome<Alarm> OpenThreadAlarm(napi_env env, napi_value callback);

}  // namespace tickwright
