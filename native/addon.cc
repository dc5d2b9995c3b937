// The addon's exports. src/host/addon.ts has their types.

#include <napi.h>

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "bindings/arguments.h"
#include "bindings/bindings.h"
#include "bindings/closable.h"
#include "cpu_source.h"
#include "os_timer.h"
#include "priority_holds.h"
#include "spin.h"
#include "thread.h"
#include "timer_resolution.h"

namespace tickwright {
namespace {

// The loader takes no file without this. Raise the number when an export changes.
constexpr const char* kInterface = "tickwright 5";

void Block(const Napi::CallbackInfo& call) {
  if (const auto delay_ns = DelayArgument(call)) BlockFor(*delay_ns);
}

void Spin(const Napi::CallbackInfo& call) {
  const auto delay_ns =
      NumberArgument(call, 0, 10'000'000, "delayNs must be a number from 0 to 1e7");
  if (delay_ns) SpinFor(*delay_ns);
}

// The hold ends with the returned function: when it is called, or finalized as a worker exits.
Napi::Value HoldResolution(const Napi::CallbackInfo& call) {
  const auto period_ms = NumberArgument(call, 1, 1000, "periodMs must be a number from 1 to 1000");
  if (!period_ms) return call.Env().Undefined();
  const auto hold = std::make_shared<std::unique_ptr<ResolutionHold>>(
      HoldTimerResolution(static_cast<uint32_t>(*period_ms)));
  if (!*hold) return call.Env().Null();
  return Napi::Function::New(call.Env(), [hold](const Napi::CallbackInfo&) { hold->reset(); });
}

Napi::Value CountResolutionHolders(const Napi::CallbackInfo& call) {
  return Napi::Number::New(call.Env(), TimerResolutionHolders());
}

std::optional<Priority> PriorityNamed(const std::string& name) {
  if (name == "responsive") return Priority::kResponsive;
  if (name == "high") return Priority::kHigh;
  if (name == "realtime") return Priority::kRealtime;
  return std::nullopt;
}

// Returns the function that ends the hold, or the reason for a refusal.
Napi::Value HoldPriority(const Napi::CallbackInfo& call) {
  const Napi::Env env = call.Env();
  const auto level =
      PriorityNamed(call[0].IsString() ? call[0].As<Napi::String>().Utf8Value() : "");
  if (!level)
    return Throw<Napi::TypeError>(env, "level must be 'responsive', 'high' or 'realtime'");
  auto requested = PriorityHold::Request(*level);
  if (!requested.value) return Napi::String::New(env, requested.reason);
  const auto hold = Closable<PriorityHold>::Open(env, std::move(requested.value));
  return Napi::Function::New(env,
                             [hold](const Napi::CallbackInfo& inner) { hold->Close(inner.Env()); });
}

Napi::Value ReadThreadCpu(const Napi::CallbackInfo& call) {
  return Napi::Number::New(call.Env(), ThreadCpuNs());
}

Napi::Value Cores(const Napi::CallbackInfo& call) {
  Napi::Array list = Napi::Array::New(call.Env());
  uint32_t position = 0;
  for (const int core : ListCores()) list.Set(position++, core);
  return list;
}

Napi::Value SampleCore(const Napi::CallbackInfo& call) {
  const Napi::Env env = call.Env();
  const auto core = NumberArgument(call, 0, 65535, "core must be a number from 0 to 65535");
  if (!core) return env.Undefined();
  const auto sample = SampleOnCore(static_cast<int>(*core));
  if (!sample) return env.Null();
  Napi::Object result = Napi::Object::New(env);
  result.Set("count", Napi::BigInt::New(env, sample->count));
  result.Set("osNs", Napi::BigInt::New(env, sample->os_ns));
  result.Set("spreadCounts", static_cast<double>(sample->spread));
  return result;
}

Napi::Object Initialize(Napi::Env env, Napi::Object exports) {
  exports.Set("interface", kInterface);
  exports.Set("openSource", Napi::Function::New<BindSource>(env));
  exports.Set("createAlarm", Napi::Function::New<BindAlarm>(env));
  exports.Set("block", Napi::Function::New<Block>(env));
  exports.Set("shortestNapNs", static_cast<double>(ShortestNapNs()));
  exports.Set("spin", Napi::Function::New<Spin>(env));
  exports.Set("holdTimerResolution", Napi::Function::New<HoldResolution>(env));
  exports.Set("timerResolutionHolders", Napi::Function::New<CountResolutionHolders>(env));
  exports.Set("holdPriority", Napi::Function::New<HoldPriority>(env));
  exports.Set("threadCpuNs", Napi::Function::New<ReadThreadCpu>(env));
  exports.Set("listCores", Napi::Function::New<Cores>(env));
  exports.Set("sampleCore", Napi::Function::New<SampleCore>(env));
  return exports;
}

}  // namespace

NODE_API_MODULE(tickwright, Initialize)

}  // namespace tickwright
