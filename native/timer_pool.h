#pragma once

#include <array>
#include <atomic>
#include <memory>

#include "os_timer.h"

namespace tickwright {

// Reuses kernel timers between naps, on systems whose sleep call is too coarse. It serves all
// threads, because a thread-local destructor could run after the addon has been unloaded.
class TimerPool : NonCopyable {
 public:
  using Open = Outcome<OsTimer> (*)();

  constexpr explicit TimerPool(Open open) noexcept : open_(open) {}
  ~TimerPool() {
    for (auto& slot : idle_) delete slot.exchange(nullptr);
  }

  // False if no working timer could be had.
  bool BlockFor(int64_t delay_ns) {
    std::unique_ptr<OsTimer> timer = Take();
    if (!timer) return false;
    timer->Arm(delay_ns);
    if (!timer->Wait().fired) return false;
    timer->Rest();
    PutBack(std::move(timer));
    return true;
  }

 private:
  std::unique_ptr<OsTimer> Take() {
    for (auto& slot : idle_) {
      if (OsTimer* timer = slot.exchange(nullptr)) return std::unique_ptr<OsTimer>(timer);
    }
    return open_().value;
  }

  void PutBack(std::unique_ptr<OsTimer> timer) {
    for (auto& slot : idle_) {
      timer.reset(slot.exchange(timer.release()));
      if (!timer) return;
    }
  }

  Open open_;
  // One for each thread that naps at the same moment. Any beyond these are closed after use.
  std::array<std::atomic<OsTimer*>, 16> idle_{};
};

}  // namespace tickwright
