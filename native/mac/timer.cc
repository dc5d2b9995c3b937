#include <sys/event.h>

#include <cerrno>

#include "../os_timer.h"
#include "../posix/descriptor.h"
#include "../posix/failure.h"
#include "../posix/timespec.h"

namespace tickwright {
namespace {

class KqueueTimer final : public OsTimer {
 public:
  explicit KqueueTimer(int descriptor) : queue_(descriptor) {}

  // NOTE_CRITICAL opts out of timer coalescing. Continuous time counts a system sleep, as the
  // default clock does.
  void Arm(int64_t delay_ns) override {
    Change(EV_ADD | EV_ONESHOT, NOTE_NSECONDS | NOTE_CRITICAL | NOTE_MACH_CONTINUOUS_TIME,
           delay_ns);
  }

  void Disarm() override { Change(EV_DELETE, 0, 0); }

  bool Wait() override {
    struct kevent fired{};
    while (kevent(queue_.get(), nullptr, 0, &fired, 1, nullptr) < 0) {
      if (errno != EINTR) return false;
    }
    return true;
  }

  [[nodiscard]] const char* api() const override { return "kqueue"; }

 private:
  void Change(uint16_t action, uint32_t options, int64_t delay_ns) {
    constexpr uintptr_t kTimerId = 1;
    struct kevent change{};
    EV_SET(&change, kTimerId, EVFILT_TIMER, action, options, delay_ns, nullptr);
    kevent(queue_.get(), &change, 1, nullptr, 0, nullptr);
  }

  Descriptor queue_;
};

}  // namespace

Outcome<OsTimer> OpenOsTimer() {
  const int descriptor = kqueue();
  if (descriptor < 0) return {nullptr, DescribeFailure("kqueue", errno)};
  return {std::make_unique<KqueueTimer>(descriptor), ""};
}

// nanosleep and mach_wait_until are coalesced by up to a millisecond, so they come second.
void BlockFor(int64_t delay_ns) {
  if (const auto timer = OpenOsTimer().value) {
    timer->Arm(delay_ns);
    timer->Wait();
  } else {
    const timespec delay = ToTimespec(delay_ns);
    nanosleep(&delay, nullptr);
  }
}

}  // namespace tickwright
