#include "bind_source.h"

#include <memory>
#include <utility>

#include "arguments.h"
#include "reader.h"

namespace tickwright {
namespace {

using SharedReader = std::shared_ptr<Reader>;

void AddRead(Napi::Object& bound, const char* name, napi_callback callback,
             const SharedReader& reader, const Napi::ArrayBuffer& slot) {
  const Napi::Env env = bound.Env();
  napi_value created = nullptr;
  if (napi_create_function(env, name, NAPI_AUTO_LENGTH, callback, reader.get(), &created) !=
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
  const ReadCallbacks callbacks = reader->ChooseCallbacks();

  Napi::Object bound = Napi::Object::New(env);
  bound.Set("slot", slot);
  AddRead(bound, "readMs", callbacks.milliseconds, reader, slot);
  AddRead(bound, "readTicks", callbacks.ticks, reader, slot);
  AddRead(bound, "readRaw", callbacks.raw, reader, slot);
  bound.Set("frequency", static_cast<double>(source->frequency()));
  bound.Set("degraded", Napi::Function::New(env, [source](const Napi::CallbackInfo& inner) {
              return Napi::Boolean::New(inner.Env(), source->degraded());
            }));
  bound.Set("close",
            Napi::Function::New(env, [source](const Napi::CallbackInfo&) { source->Close(); }));
  return bound;
}

}  // namespace tickwright
