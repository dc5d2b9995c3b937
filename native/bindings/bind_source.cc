#include <atomic>
#include <memory>
#include <utility>

#include "../source.h"
#include "arguments.h"
#include "bindings.h"

namespace tickwright {
namespace {

// Keeps a source and its ReadTarget for the functions that read it. The first one in the process,
// which is nearly always the main thread's default clock, gets the fast path.
class Reader : NonCopyable {
 public:
  Reader(std::shared_ptr<Source> source, Slot* slot)
      : source_(std::move(source)), target_{source_.get(), slot} {
    if (on_fast_path_) fast_path_target = target_;
  }

  ~Reader() {
    if (on_fast_path_) fast_path_taken_.store(false);
  }

  [[nodiscard]] ReadCallbacks callbacks() const { return source_->Callbacks(on_fast_path_); }
  ReadTarget* target() { return &target_; }

 private:
  static inline std::atomic<bool> fast_path_taken_{false};

  std::shared_ptr<Source> source_;
  ReadTarget target_;
  bool on_fast_path_ = !fast_path_taken_.exchange(true);
};

using SharedReader = std::shared_ptr<Reader>;

napi_value ReadRaw(napi_env env, napi_callback_info call) {
  const ReadTarget& target = TargetOfCall(env, call);
  target.slot->count = target.source->Raw();
  return nullptr;
}

void AddRead(Napi::Object& bound, const char* name, napi_callback callback,
             const SharedReader& reader, const Napi::ArrayBuffer& slot) {
  const Napi::Env env = bound.Env();
  napi_value created = nullptr;
  if (napi_create_function(env, name, NAPI_AUTO_LENGTH, callback, reader->target(), &created) !=
      napi_ok) {
    return;
  }
  const Napi::Function read(env, created);
  read.AddFinalizer([](Napi::Env, SharedReader* share) { delete share; }, new SharedReader(reader));
  // A permanent property, so that the slot lives as long as the function that writes to it.
  read.DefineProperty(Napi::PropertyDescriptor::Value("slot", slot));
  bound.Set(name, read);
}

}  // namespace

Napi::Value BindSource(const Napi::CallbackInfo& call) {
  const Napi::Env env = call.Env();
  if (!call[0].IsString()) return Throw<Napi::TypeError>(env, "name must be a string");
  Outcome<Source> opened = OpenSource(call[0].As<Napi::String>().Utf8Value());
  if (!opened.value) return Throw(env, opened.reason);
  const std::shared_ptr<Source> source = std::move(opened.value);

  // Electron refuses external buffers, so the engine allocates the slot. It must not be detached.
  Napi::ArrayBuffer slot = Napi::ArrayBuffer::New(env, sizeof(Slot));
  if (slot.IsEmpty()) return env.Undefined();
  const auto reader = std::make_shared<Reader>(source, static_cast<Slot*>(slot.Data()));
  const ReadCallbacks callbacks = reader->callbacks();

  Napi::Object bound = Napi::Object::New(env);
  bound.Set("slot", slot);
  AddRead(bound, "readMs", callbacks.milliseconds, reader, slot);
  AddRead(bound, "readTicks", callbacks.ticks, reader, slot);
  AddRead(bound, "readRaw", ReadRaw, reader, slot);
  bound.Set("frequency", static_cast<double>(source->frequency()));
  bound.Set("degraded", Napi::Function::New(env, [source](const Napi::CallbackInfo& inner) {
              return Napi::Boolean::New(inner.Env(), source->degraded());
            }));
  bound.Set("close",
            Napi::Function::New(env, [source](const Napi::CallbackInfo&) { source->Close(); }));
  return bound;
}

}  // namespace tickwright
