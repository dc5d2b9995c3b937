#include <memory>
#include <utility>

#include "../waker.h"
#include "alarm.h"

namespace tickwright {
namespace {

// Shared by the alarm and its thread-safe function, since either may end first: runtimes differ in
// whether cleanup hooks or finalizers come first. Once `waker` is null, `function` is not used.
struct Channel {
  napi_threadsafe_function function = nullptr;
  std::unique_ptr<Waker> waker;
};

using SharedChannel = std::shared_ptr<Channel>;

// On the helper thread. Any data but null stands for a failure.
void Notify(void* function, bool failed) {
  napi_call_threadsafe_function(static_cast<napi_threadsafe_function>(function),
                                failed ? function : nullptr, napi_tsfn_nonblocking);
}

// A call fails while a worker terminates or a page reloads, and there is no one left to tell.
void CallJavaScript(napi_env env, napi_value callback, void* channel, void* failed) {
  if (env == nullptr) return;
  const Waker* waker = static_cast<Channel*>(channel)->waker.get();
  napi_value receiver = nullptr;
  if (waker == nullptr || napi_get_undefined(env, &receiver) != napi_ok) return;
  napi_value failure = receiver;
  if (failed) napi_create_string_utf8(env, waker->failure().c_str(), NAPI_AUTO_LENGTH, &failure);
  napi_value result = nullptr;
  napi_call_function(env, receiver, callback, 1, &failure, &result);
}

// The thread must be gone before the function that it calls is freed.
void Finalize(napi_env /*env*/, void* share, void* /*context*/) {
  const std::unique_ptr<SharedChannel> channel(static_cast<SharedChannel*>(share));
  (*channel)->waker.reset();
}

SharedChannel OpenChannel(napi_env env, napi_value callback) {
  auto channel = std::make_shared<Channel>();
  napi_value name = nullptr;
  napi_create_string_utf8(env, "tickwright", NAPI_AUTO_LENGTH, &name);
  auto* share = new SharedChannel(channel);
  if (napi_create_threadsafe_function(env, callback, nullptr, name, 0, 1, share, Finalize,
                                      channel.get(), CallJavaScript,
                                      &channel->function) != napi_ok) {
    delete share;
    return nullptr;
  }
  napi_unref_threadsafe_function(env, channel->function);
  return channel;
}

class ThreadAlarm final : public Alarm {
 public:
  ThreadAlarm(napi_env env, SharedChannel channel) : env_(env), channel_(std::move(channel)) {}

  ~ThreadAlarm() override {
    if (!channel_->waker) return;
    channel_->waker.reset();
    napi_release_threadsafe_function(channel_->function, napi_tsfn_release);
  }

  OsTimer* timer() override { return channel_->waker ? &channel_->waker->timer() : nullptr; }

  void KeepLoopAlive(bool keep) override {
    if (!channel_->waker) return;
    (keep ? napi_ref_threadsafe_function : napi_unref_threadsafe_function)(env_,
                                                                           channel_->function);
  }

 private:
  napi_env env_;
  SharedChannel channel_;
};

}  // namespace

Outcome<Alarm> OpenThreadAlarm(napi_env env, napi_value callback) {
  Outcome<OsTimer> timer = OpenOsTimer();
  if (!timer.value) return {nullptr, timer.reason};
  SharedChannel channel = OpenChannel(env, callback);
  if (!channel) return {nullptr, "no thread-safe function could be made"};
  Outcome<Waker> started = Waker::Start(std::move(timer.value), Notify, channel->function);
  if (!started.value) {
    napi_release_threadsafe_function(channel->function, napi_tsfn_release);
    return {nullptr, started.reason};
  }
  channel->waker = std::move(started.value);
  return {std::make_unique<ThreadAlarm>(env, std::move(channel)), ""};
}

}  // namespace tickwright
