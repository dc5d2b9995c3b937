#pragma once

#include <dlfcn.h>

#include <cstddef>

struct uv_loop_s;

namespace tickwright {

// The part of libuv 1.x that polls a descriptor. It is looked up at run time, because linking to it
// would keep the addon from loading in a runtime that lacks it.
struct Libuv {
  // The first, public field of a uv_poll_t. handle_size(kPollType) gives the size of the whole.
  struct Poll {
    void* data;
  };

  static constexpr int kPollType = 8;  // UV_POLL
  static constexpr int kReadable = 1;  // UV_READABLE

  unsigned (*version)() = nullptr;
  size_t (*handle_size)(int type) = nullptr;
  int (*poll_init)(uv_loop_s* loop, Poll* poll, int descriptor) = nullptr;
  int (*poll_start)(Poll* poll, int events, void (*on_event)(Poll*, int, int)) = nullptr;
  int (*poll_stop)(Poll* poll) = nullptr;
  void (*ref)(Poll* poll) = nullptr;
  void (*unref)(Poll* poll) = nullptr;
  void (*close)(Poll* poll, void (*on_closed)(void* poll)) = nullptr;

  // Null unless the host has all of it.
  static const Libuv* Find() {
    static Libuv uv;
    static const bool found =
        Bind(uv.version, "uv_version") && Bind(uv.handle_size, "uv_handle_size") &&
        Bind(uv.poll_init, "uv_poll_init") && Bind(uv.poll_start, "uv_poll_start") &&
        Bind(uv.poll_stop, "uv_poll_stop") && Bind(uv.ref, "uv_ref") &&
        Bind(uv.unref, "uv_unref") && Bind(uv.close, "uv_close") && uv.version() >> 16 == 1;
    return found ? &uv : nullptr;
  }

 private:
  template <class Function>
  static bool Bind(Function*& function, const char* name) {
    function = reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
    return function != nullptr;
  }
};

}  // namespace tickwright
