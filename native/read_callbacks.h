#pragma once

#include <node_api.h>

#include <cstdint>

namespace tickwright {

class Source;

// Readings pass through memory that JavaScript can see: returning one would allocate.
struct Slot {
  double milliseconds;
  // Ticks, or the raw counter.
  int64_t count;
  // Written by JavaScript, to move the source's zero.
  uint64_t offset_ticks;
};

struct ReadTarget {
  Source* source = nullptr;
  Slot* slot = nullptr;
  // As constants, these would lie on a page of their own.
  double ms_per_tick = 1e-6;
  double ticks_per_ms = 1e6;
};

// The hot calls: no arguments, no result, and no node-addon-api wrapper. Their data is a
// ReadTarget.
struct ReadCallbacks {
  napi_callback milliseconds;
  napi_callback ticks;
};

// One reader in the process keeps its target here, which spares it the call that finds its data.
inline ReadTarget fast_path_target;

inline const ReadTarget& TargetOfCall(napi_env env, napi_callback_info call) {
  void* data = nullptr;
  napi_get_cb_info(env, call, nullptr, nullptr, nullptr, &data);
  return *static_cast<const ReadTarget*>(data);
}

// Compiled for each kind of source, so that a whole read is one function. After a pause of
// milliseconds, each further page that a read touches costs more than the rest of it.
template <class Concrete, bool kOnFastPath>
class InlinedReads {
 public:
  static ReadCallbacks Callbacks() { return {ReadMilliseconds, ReadTicks}; }

 private:
  static napi_value ReadMilliseconds(napi_env env, napi_callback_info call) {
    const ReadTarget& target = kOnFastPath ? fast_path_target : TargetOfCall(env, call);
    const auto ticks = static_cast<double>(Ticks(target));
    // A division is a tenth of the fastest read. The product can differ from GameTime's quotient in
    // its last bit, which disorders nothing where no two readings are equal.
    target.slot->milliseconds =
        Concrete::kNeverRepeats ? ticks * target.ms_per_tick : ticks / target.ticks_per_ms;
    return nullptr;
  }

  static napi_value ReadTicks(napi_env env, napi_callback_info call) {
    const ReadTarget& target = kOnFastPath ? fast_path_target : TargetOfCall(env, call);
    target.slot->count = Ticks(target);
    return nullptr;
  }

  static int64_t Ticks(const ReadTarget& target) {
    const int64_t time_ns = static_cast<Concrete*>(target.source)->Nanoseconds();
    return static_cast<int64_t>(static_cast<uint64_t>(time_ns) + target.slot->offset_ticks);
  }
};

// `Concrete` is a Source with kNeverRepeats and Nanoseconds(), which counts from a zero of its own.
template <class Concrete>
ReadCallbacks ReadCallbacksOf(bool on_fast_path) {
  return on_fast_path ? InlinedReads<Concrete, true>::Callbacks()
                      : InlinedReads<Concrete, false>::Callbacks();
}

}  // namespace tickwright
