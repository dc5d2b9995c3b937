#pragma once

#include <node_api.h>

#include <memory>
#include <utility>

#include "../non_copyable.h"

namespace tickwright {

// Owns a resource until Close(), or until the environment shuts down. Garbage collection of the
// JavaScript functions that share it does not end it.
template <class Resource>
class Closable : NonCopyable {
 public:
  using Shared = std::shared_ptr<Closable>;

  // Cleanup hooks run newest first, so this one runs before any that the resource has added.
  static Shared Open(napi_env env, std::unique_ptr<Resource> resource) {
    auto closable = std::make_shared<Closable>();
    closable->resource_ = std::move(resource);
    closable->while_open_ = closable;
    napi_add_env_cleanup_hook(env, Destroy, closable.get());
    return closable;
  }

  void Close(napi_env env) {
    if (!resource_) return;
    napi_remove_env_cleanup_hook(env, Destroy, this);
    Destroy(this);
  }

  // Null once closed.
  [[nodiscard]] Resource* get() const { return resource_.get(); }

 private:
  static void Destroy(void* self) {
    const Shared closable = std::move(static_cast<Closable*>(self)->while_open_);
    closable->resource_.reset();
  }

  std::unique_ptr<Resource> resource_;
  Shared while_open_;
};

}  // namespace tickwright
