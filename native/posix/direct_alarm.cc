#include <cstdlib>
#include <memory>
#include <utility>

#include "../bindings/alarm.h"
#include "failure.h"
#include "libuv.h"
#include "pollable_timer.h"

namespace tickwright {
namespace {

// The callback, or a nextTick after it, has thrown. While an environment shuts down these calls
// fail, and there is no one left to tell.
[[gnu::cold]] void RaiseUncaughtException(napi_env env) {
  bool pending = false;
  napi_value error = nullptr;
  if (napi_is_exception_pending(env, &pending) != napi_ok || !pending) return;
  if (napi_get_and_clear_last_exception(env, &error) == napi_ok) napi_fatal_exception(env, error);
}

// Takes no alarm, because the callback may destroy it.
void CallJavaScript(napi_env env, napi_ref reference, const std::string& failure) {
  napi_handle_scope scope = nullptr;
  if (napi_open_handle_scope(env, &scope) != napi_ok) return;
  napi_value callback = nullptr;
  napi_get_reference_value(env, reference, &callback);
  napi_value argument = nullptr;
  if (!failure.empty()) napi_create_string_utf8(env, failure.data(), failure.size(), &argument);
  // Runs nextTicks and promise jobs afterwards. It has no async context, since each wait carries
  // its own; the receiver must be an object, and the function is one that is at hand.
  if (napi_make_callback(env, nullptr, callback, callback, argument ? 1 : 0, &argument, nullptr) !=
      napi_ok) {
    RaiseUncaughtException(env);
  }
  napi_close_handle_scope(env, scope);
}

class DirectAlarm final : public Alarm {
 public:
  DirectAlarm(const Libuv& uv, napi_env env, std::unique_ptr<PollableTimer> timer)
      : uv_(uv), env_(env), timer_(std::move(timer)) {}

  ~DirectAlarm() override {
    // libuv forgets the descriptor at once, so it can be closed next and its number used again. The
    // handle lives until a later turn of the loop, when a worker may have unloaded the addon: so
    // what frees it must not be the addon's code.
    if (poll_ != nullptr) uv_.close(poll_, std::free);
    if (callback_ != nullptr) napi_delete_reference(env_, callback_);
  }

  bool Start(napi_value callback) {
    uv_loop_s* loop = nullptr;
    if (napi_get_uv_event_loop(env_, &loop) != napi_ok || loop == nullptr) return false;
    if (napi_create_reference(env_, callback, 1, &callback_) != napi_ok) return false;
    auto* poll = static_cast<Libuv::Poll*>(std::calloc(1, uv_.handle_size(Libuv::kPollType)));
    // This also makes the descriptor non-blocking.
    if (poll == nullptr || uv_.poll_init(loop, poll, timer_->descriptor()) != 0) {
      std::free(poll);
      return false;
    }
    poll_ = poll;
    poll_->data = this;
    uv_.unref(poll_);
    return uv_.poll_start(poll_, Libuv::kReadable, OnReadable) == 0;
  }

  OsTimer* timer() override { return timer_.get(); }

  void KeepLoopAlive(bool keep) override { (keep ? uv_.ref : uv_.unref)(poll_); }

 private:
  static void OnReadable(Libuv::Poll* poll, int error, int /*events*/) {
    const auto& alarm = *static_cast<DirectAlarm*>(poll->data);
    // libuv's error codes are errno values, negated.
    const TimerStatus status =
        error == 0 ? alarm.timer_->Poll() : TimerStatus{false, DescribeFailure("uv_poll", -error)};
    if (!status.fired) {
      // An earlier callback in this turn of the loop has armed the timer again.
      if (status.failure.empty()) return;
      alarm.uv_.poll_stop(poll);
    }
    CallJavaScript(alarm.env_, alarm.callback_, status.failure);
  }

  const Libuv& uv_;
  napi_env env_;
  std::unique_ptr<PollableTimer> timer_;
  napi_ref callback_ = nullptr;
  Libuv::Poll* poll_ = nullptr;
};

}  // namespace

std::unique_ptr<Alarm> OpenDirectAlarm(napi_env env, napi_value callback) {
  const Libuv* uv = Libuv::Find();
  if (uv == nullptr) return nullptr;
  Outcome<PollableTimer> timer = OpenPollableTimer();
  if (!timer.value) return nullptr;
  auto alarm = std::make_unique<DirectAlarm>(*uv, env, std::move(timer.value));
  if (!alarm->Start(callback)) return nullptr;
  return alarm;
}

}  // namespace tickwright
