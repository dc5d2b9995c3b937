#include <sys/event.h>

#include <cerrno>

#include "../posix/descriptor.h"
#include "../posix/failure.h"
#include "../posix/pollable_timer.h"
#include "../posix/timespec.h"
#include "../timer_pool.h"

namespace tickwright {
namespace {

class KqueueTimer final : public PollableTimer {
 public:
  explicit KqueueTimer(int descriptor) : queue_(descriptor) {}

  // NOTE_CRITICAL opts out of timer coalescing. Continuous time counts a system sleep, as the
  // default clock does.
  void Arm(int64_t delay_ns) override {
    constexpr uintptr_t kTimerId = 1;
    struct kevent change{};
    EV_SET(&change, kTimerId, EVFILT_TIMER, EV_ADD | EV_ONESHOT,
           NOTE_NSECONDS | NOTE_CRITICAL | NOTE_MACH_CONTINUOUS_TIME, delay_ns, nullptr);
    kevent(queue_.get(), &change, 1, nullptr, 0, nullptr);
  }

  TimerStatus Wait() override { return Receive(nullptr); }

  TimerStatus Poll() override {
    const timespec at_once{};
    return Receive(&at_once);
  }

  [[nodiscard]] int descriptor() const override { return queue_.get(); }
  [[nodiscard]] const char* api() const override { return "kqueue"; }

 private:
  TimerStatus Receive(const timespec* timeout) {
    struct kevent fired{};
    for (;;) {
      const int count = kevent(queue_.get(), nullptr, 0, &fired, 1, timeout);
      if (count >= 0) return {count > 0, {}};
      if (errno != EINTR) return {false, DescribeFailure("kevent", errno)};
    }
  }

  Descriptor queue_;
};

}  // namespace

Outcome<PollableTimer> OpenPollableTimer() {
  const int descriptor = kqueue();
  if (descriptor < 0) return {nullptr, DescribeFailure("kqueue", errno)};
  return {std::make_unique<KqueueTimer>(descriptor), ""};
}

Outcome<OsTimer> OpenOsTimer() { return OpenPollableTimer().As<OsTimer>(); }

// A critical timer is not rounded, so this allows only for going to sleep and waking again.
int64_t ShortestNapNs() { return 50'000; }

// nanosleep and mach_wait_until are coalesced by up to a millisecond, so they come second.
void BlockFor(int64_t delay_ns) {
  static TimerPool pool(OpenOsTimer);
  if (pool.BlockFor(delay_ns)) return;
  const timespec delay = ToTimespec(delay_ns);
  nanosleep(&delay, nullptr);
}

}  // namespace tickwright
