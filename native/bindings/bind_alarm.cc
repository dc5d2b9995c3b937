#include <memory>
#include <utility>

#include "alarm.h"
#include "arguments.h"
#include "bindings.h"
#include "closable.h"

namespace tickwright {
namespace {

using SharedAlarm = Closable<Alarm>::Shared;

template <void (*kAction)(Alarm&, const Napi::CallbackInfo&)>
Napi::Function WhileOpen(Napi::Env env, const SharedAlarm& shared) {
  return Napi::Function::New(env, [shared](const Napi::CallbackInfo& call) {
    Alarm* alarm = shared->get();
    if (alarm && alarm->timer()) kAction(*alarm, call);
  });
}

void Arm(Alarm& alarm, const Napi::CallbackInfo& call) {
  if (const auto delay_ns = DelayArgument(call)) alarm.timer()->Arm(*delay_ns);
}

void Ref(Alarm& alarm, const Napi::CallbackInfo& /*call*/) { alarm.KeepLoopAlive(true); }

void Unref(Alarm& alarm, const Napi::CallbackInfo& /*call*/) { alarm.KeepLoopAlive(false); }

}  // namespace

Napi::Value BindAlarm(const Napi::CallbackInfo& call) {
  const Napi::Env env = call.Env();
  if (!call[0].IsFunction()) return Throw<Napi::TypeError>(env, "callback must be a function");
  if (!call[1].IsBoolean() && !call[1].IsUndefined()) {
    return Throw<Napi::TypeError>(env, "direct must be a boolean");
  }
  Outcome<Alarm> opened;
  if (call[1].IsBoolean() && call[1].As<Napi::Boolean>().Value()) {
    opened.value = OpenDirectAlarm(env, call[0]);
  }
  const bool direct = opened.value != nullptr;
  if (!direct) opened = OpenThreadAlarm(env, call[0]);
  if (!opened.value) return Throw(env, opened.reason);
  const char* api = opened.value->timer()->api();
  const SharedAlarm alarm = Closable<Alarm>::Open(env, std::move(opened.value));

  Napi::Object bound = Napi::Object::New(env);
  bound.Set("api", api);
  bound.Set("direct", direct);
  bound.Set("arm", WhileOpen<Arm>(env, alarm));
  bound.Set("ref", WhileOpen<Ref>(env, alarm));
  bound.Set("unref", WhileOpen<Unref>(env, alarm));
  bound.Set("close", Napi::Function::New(env, [alarm](const Napi::CallbackInfo& inner) {
              alarm->Close(inner.Env());
            }));
  return bound;
}

}  // namespace tickwright
