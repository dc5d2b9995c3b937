#pragma once

#include <napi.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>

namespace tickwright {

// The first argument as a whole number in [least, most]; otherwise throws `message` in JavaScript.
inline std::optional<int64_t> NumberArgument(const Napi::CallbackInfo& call, int64_t least,
                                             int64_t most, const char* message) {
  if (!call[0].IsNumber()) {
    Napi::TypeError::New(call.Env(), message).ThrowAsJavaScriptException();
    return std::nullopt;
  }
  const double value = call[0].As<Napi::Number>().DoubleValue();
  // Written so that NaN fails.
  if (value >= static_cast<double>(least) && value <= static_cast<double>(most)) {
    return static_cast<int64_t>(value);
  }
  Napi::RangeError::New(call.Env(), message).ThrowAsJavaScriptException();
  return std::nullopt;
}

// At least 1, because a zero disarms some timers.
inline std::optional<int64_t> DelayArgument(const Napi::CallbackInfo& call) {
  constexpr int64_t kLongestDelayNs = 60'000'000'000;
  const auto delay_ns =
      NumberArgument(call, 0, kLongestDelayNs, "delayNs must be a number from 0 to 6e10");
  if (!delay_ns) return std::nullopt;
  return std::max<int64_t>(*delay_ns, 1);
}

template <class Error = Napi::Error>
Napi::Value Throw(Napi::Env env, const std::string& message) {
  Error::New(env, message).ThrowAsJavaScriptException();
  return env.Undefined();
}

}  // namespace tickwright
