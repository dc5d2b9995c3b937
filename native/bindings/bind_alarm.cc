#include "bind_alarm.h"

#include <memory>
#include <utility>

#include "../waker.h"
#include "arguments.h"

namespace tickwright {
namespace {

// `waker` is null once the environment has begun to close, and `channel` is then dead.
struct Alarm {
  napi_threadsafe_function channel = nullptr;
  std::unique_ptr<Waker> waker;
};

using SharedAlarm = std::shared_ptr<Alarm>;

void Notify(void* channel) {
  napi_call_threadsafe_function(static_cast<napi_threadsafe_function>(channel), nullptr,
                                napi_tsfn_nonblocking);
}

// A call fails while a worker terminates or a page reloads, and there is no one left to tell.
void CallJavaScript(napi_env env, napi_value callback, void* /*context*/, void* /*data*/) {
  napi_value receiver = nullptr;
  if (env == nullptr || napi_get_undefined(env, &receiver) != napi_ok) return;
  napi_value result = nullptr;
  napi_call_function(env, receiver, callback, 0, nullptr, &result);
}

// The thread must be gone before the channel is freed and before the addon is unloaded. Runtimes
// differ in whether cleanup hooks or finalizers come first, so both stop it.
void StopAndRelease(void* share) {
  const std::unique_ptr<SharedAlarm> alarm(static_cast<SharedAlarm*>(share));
  (*alarm)->waker.reset();
}

bool OpenChannel(Napi::Env env, napi_value callback, const SharedAlarm& alarm) {
  auto share = std::make_unique<SharedAlarm>(alarm);
  const napi_status status = napi_create_threadsafe_function(
      env, callback, nullptr, Napi::String::New(env, "tickwright"), 0, 1, share.get(),
      [](napi_env, void* data, void*) { StopAndRelease(data); }, nullptr, CallJavaScript,
      &alarm->channel);
  if (status != napi_ok) return false;
  // The channel's finalizer owns it now.
  [[maybe_unused]] const SharedAlarm* handed_over = share.release();
  napi_unref_threadsafe_function(env, alarm->channel);
  return true;
}

template <class Action>
Napi::Function WhileRunning(Napi::Env env, const SharedAlarm& alarm, Action action) {
  return Napi::Function::New(env, [alarm, action](const Napi::CallbackInfo& call) {
    if (alarm->waker) action(*alarm, call);
  });
}

void Arm(const Alarm& alarm, const Napi::CallbackInfo& call) {
  if (const auto delay_ns = DelayArgument(call)) alarm.waker->timer().Arm(*delay_ns);
}

void Disarm(const Alarm& alarm, const Napi::CallbackInfo& /*call*/) {
  alarm.waker->timer().Disarm();
}

void Ref(const Alarm& alarm, const Napi::CallbackInfo& call) {
  napi_ref_threadsafe_function(call.Env(), alarm.channel);
}

void Unref(const Alarm& alarm, const Napi::CallbackInfo& call) {
  napi_unref_threadsafe_function(call.Env(), alarm.channel);
}

}  // namespace

Napi::Value BindAlarm(const Napi::CallbackInfo& call) {
  const Napi::Env env = call.Env();
  if (!call[0].IsFunction()) return Throw<Napi::TypeError>(env, "callback must be a function");
  const auto alarm = std::make_shared<Alarm>();
  if (!OpenChannel(env, call[0], alarm)) return Throw(env, "no thread-safe function could be made");
  Outcome<Waker> started = Waker::Start(Notify, alarm->channel);
  if (!started.value) {
    napi_release_threadsafe_function(alarm->channel, napi_tsfn_release);
    return Throw(env, started.reason);
  }
  alarm->waker = std::move(started.value);
  // Hooks run newest first, so this one runs before the channel's own.
  napi_add_env_cleanup_hook(env, StopAndRelease, new SharedAlarm(alarm));

  Napi::Object bound = Napi::Object::New(env);
  bound.Set("api", alarm->waker->timer().api());
  bound.Set("arm", WhileRunning(env, alarm, Arm));
  bound.Set("disarm", WhileRunning(env, alarm, Disarm));
  bound.Set("ref", WhileRunning(env, alarm, Ref));
  bound.Set("unref", WhileRunning(env, alarm, Unref));
  return bound;
}

}  // namespace tickwright
