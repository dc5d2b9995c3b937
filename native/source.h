#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include "non_copyable.h"
#include "outcome.h"
#include "pure/forward_only.h"
#include "pure/scale.h"
#include "read_callbacks.h"

namespace tickwright {

// One of the machine's clocks, for use on one thread.
class Source : NonCopyable {
 public:
  virtual ~Source() = default;

  // The source's own counter, with all its faults.
  virtual int64_t Raw() = 0;
  [[nodiscard]] virtual ReadCallbacks Callbacks(bool on_fast_path) const = 0;
  // Gives back what the source asked of the OS. It can still be read afterwards.
  virtual void Close() {}
  // The source has stopped using the CPU counter.
  [[nodiscard]] virtual bool degraded() const { return false; }

  [[nodiscard]] int64_t frequency() const { return frequency_; }

 protected:
  explicit Source(int64_t frequency) : frequency_(frequency) {}

 private:
  int64_t frequency_;
};

// A wall clock can be set back, and its readers must see that.
enum class Kind : uint8_t { kMonotonic, kWall };

template <Kind kKind, class Read>
class CounterSource : public Source {
 public:
  static constexpr bool kNeverRepeats = false;

  CounterSource(int64_t frequency, Read read)
      : Source(frequency), read_(std::move(read)), first_(read_()) {}

  int64_t Raw() override { return read_(); }

  [[nodiscard]] ReadCallbacks Callbacks(bool on_fast_path) const override {
    return ReadCallbacksOf<CounterSource>(on_fast_path);
  }

  int64_t Nanoseconds() {
    // Counted from the first reading, because FILETIME in nanoseconds does not fit 64 bits.
    const int64_t elapsed_ns = CountsToNanoseconds(read_() - first_, frequency());
    return kKind == Kind::kMonotonic ? forward_.Next(elapsed_ns) : elapsed_ns;
  }

 private:
  Read read_;
  int64_t first_;
  ForwardOnly forward_;
};

template <Kind kKind, class Read>
Outcome<Source> MakeSource(int64_t frequency, Read read) {
  return {std::make_unique<CounterSource<kKind, Read>>(frequency, std::move(read)), ""};
}

inline Outcome<Source> NoSuchSource() { return {nullptr, "this system has no such clock"}; }

Outcome<Source> OpenSource(std::string_view name);

// Each OS defines these two.
Outcome<Source> OpenOsSource(std::string_view name);
// The OS's finest clock that NTP does not steer: the reference for the CPU counter.
int64_t UnsteeredNanoseconds();

}  // namespace tickwright
