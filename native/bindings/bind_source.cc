#include "bind_source.h"

#include <memory>
#include <utility>

#include "../source.h"
#include "arguments.h"

namespace tickwright {
namespace {

// Readings pass through memory that JavaScript can see: returning one would allocate.
struct Slot {
  double milliseconds;
  int64_t ticks;
  // Written by JavaScript, to move the source's zero.
  uint64_t offset_ticks;
};

struct Reader {
  std::shared_ptr<Source> source;
  Slot* slot;
};

// The hot call: no arguments, no result, and no node-addon-api wrapper.
napi_value Read(napi_env env, napi_callback_info call) {
  void* data = nullptr;
  napi_get_cb_info(env, call, nullptr, nullptr, nullptr, &data);
  const auto* reader = static_cast<const Reader*>(data);
  Slot* slot = reader->slot;
  const auto ticks = static_cast<int64_t>(static_cast<uint64_t>(reader->source->Nanoseconds()) +
                                          slot->offset_ticks);
  slot->ticks = ticks;
  slot->milliseconds = static_cast<double>(ticks) / 1e6;
  return nullptr;
}

// Electron refuses external buffers, so the engine allocates the slot. It must not be detached.
void AddReader(Napi::Object& bound, const std::shared_ptr<Source>& source) {
  const Napi::Env env = bound.Env();
  Napi::ArrayBuffer slot = Napi::ArrayBuffer::New(env, sizeof(Slot));
  if (slot.IsEmpty()) return;
  auto reader = std::make_unique<Reader>(Reader{source, static_cast<Slot*>(slot.Data())});
  napi_value created = nullptr;
  if (napi_create_function(env, "read", NAPI_AUTO_LENGTH, Read, reader.get(), &created) !=
      napi_ok) {
    return;
  }
  const Napi::Function read(env, created);
  read.AddFinalizer([](Napi::Env, Reader* dead) { delete dead; }, reader.release());
  // A permanent property, so that the slot lives as long as the function that writes to it.
  read.DefineProperty(Napi::PropertyDescriptor::Value("slot", slot));
  bound.Set("slot", slot);
  bound.Set("read", read);
}

}  // namespace

Napi::Value BindSource(const Napi::CallbackInfo& call) {
  const Napi::Env env = call.Env();
  if (!call[0].IsString()) return Throw<Napi::TypeError>(env, "name must be a string");
  Outcome<Source> opened = OpenSource(call[0].As<Napi::String>().Utf8Value());
  if (!opened.value) return Throw(env, opened.reason);
  const std::shared_ptr<Source> source = std::move(opened.value);

  Napi::Object bound = Napi::Object::New(env);
  AddReader(bound, source);
  bound.Set("frequency", static_cast<double>(source->frequency()));
  bound.Set("raw", Napi::Function::New(env, [source](const Napi::CallbackInfo& inner) {
              return Napi::BigInt::New(inner.Env(), source->Raw());
            }));
  bound.Set("degraded", Napi::Function::New(env, [source](const Napi::CallbackInfo& inner) {
              return Napi::Boolean::New(inner.Env(), source->degraded());
            }));
  bound.Set("close",
            Napi::Function::New(env, [source](const Napi::CallbackInfo&) { source->Close(); }));
  return bound;
}

}  // namespace tickwright
