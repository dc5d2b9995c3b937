#pragma once

#include <node_api.h>

#include <cstdint>
#include <memory>

#include "../source.h"

namespace tickwright {

// Readings pass through memory that JavaScript can see: returning one would allocate.
struct Slot {
  double milliseconds;
  // Ticks, or the raw counter.
  int64_t count;
  // Written by JavaScript, to move the source's zero.
  uint64_t offset_ticks;
};

// The hot calls: no arguments, no result, and no node-addon-api wrapper. Their data is the Reader.
struct ReadCallbacks {
  napi_callback milliseconds;
  napi_callback ticks;
  napi_callback raw;
};

// Writes a source's readings to a slot.
class Reader : Pinned {
 public:
  Reader(std::shared_ptr<Source> source, Slot* slot);
  ~Reader();

  // The cheapest ones that this source allows. Call it once.
  ReadCallbacks ChooseCallbacks();

  void ReadMilliseconds() const;
  void ReadTicks() const;
  void ReadRaw() const;
  void ExtrapolateMilliseconds() const;
  void ExtrapolateTicks() const;

 private:
  [[nodiscard]] int64_t Extrapolate() const;
  [[nodiscard]] int64_t Shifted(int64_t time_ns) const;

  std::shared_ptr<Source> source_;
  Extrapolation* stretch_;
  Slot* slot_;
};

}  // namespace tickwright
