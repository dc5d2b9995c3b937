#include <sys/prctl.h>
#include <sys/timerfd.h>

#include <cerrno>

#include "../os_timer.h"
#include "../posix/descriptor.h"
#include "../posix/failure.h"
#include "../posix/timespec.h"

namespace tickwright {
namespace {

class TimerFd final : public OsTimer {
 public:
  explicit TimerFd(int descriptor) : descriptor_(descriptor) {}

  void Arm(int64_t delay_ns) override {
    const itimerspec setting{{}, ToTimespec(delay_ns)};
    timerfd_settime(descriptor_.get(), 0, &setting, nullptr);
  }

  // An all-zero value disarms a timerfd.
  void Disarm() override { Arm(0); }

  bool Wait() override {
    uint64_t expirations = 0;
    while (read(descriptor_.get(), &expirations, sizeof expirations) < 0) {
      if (errno != EINTR) return false;
    }
    return true;
  }

  [[nodiscard]] const char* api() const override { return "timerfd"; }

 private:
  Descriptor descriptor_;
};

}  // namespace

Outcome<OsTimer> OpenOsTimer() {
  const int descriptor = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
  if (descriptor < 0) return {nullptr, DescribeFailure("timerfd_create", errno)};
  return {std::make_unique<TimerFd>(descriptor), ""};
}

void BlockFor(int64_t delay_ns) {
  // The default slack adds 50 us. It is put back because threads and children inherit it.
  const int slack_ns = prctl(PR_GET_TIMERSLACK, 0UL, 0UL, 0UL, 0UL);
  const bool has_slack = slack_ns > 1;
  if (has_slack) prctl(PR_SET_TIMERSLACK, 1UL, 0UL, 0UL, 0UL);
  const timespec delay = ToTimespec(delay_ns);
  clock_nanosleep(CLOCK_MONOTONIC, 0, &delay, nullptr);
  if (has_slack) prctl(PR_SET_TIMERSLACK, static_cast<unsigned long>(slack_ns), 0UL, 0UL, 0UL);
}

}  // namespace tickwright
