#include <sys/prctl.h>
#include <sys/timerfd.h>

#include <cerrno>

#include "../posix/descriptor.h"
#include "../posix/failure.h"
#include "../posix/pollable_timer.h"
#include "../posix/timespec.h"

namespace tickwright {
namespace {

class TimerFd final : public PollableTimer {
 public:
  explicit TimerFd(int descriptor) : descriptor_(descriptor) {}

  void Arm(int64_t delay_ns) override {
    const itimerspec setting{{}, ToTimespec(delay_ns)};
    timerfd_settime(descriptor_.get(), 0, &setting, nullptr);
  }

  TimerStatus Wait() override {
    uint64_t expirations = 0;
    while (read(descriptor_.get(), &expirations, sizeof expirations) < 0) {
      if (errno == EAGAIN) return {};
      if (errno != EINTR) return {false, DescribeFailure("reading the timerfd", errno)};
    }
    return {true, {}};
  }

  TimerStatus Poll() override { return Wait(); }

  [[nodiscard]] int descriptor() const override { return descriptor_.get(); }
  [[nodiscard]] const char* api() const override { return "timerfd"; }

 private:
  Descriptor descriptor_;
};

}  // namespace

Outcome<PollableTimer> OpenPollableTimer() {
  const int descriptor = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
  if (descriptor < 0) return {nullptr, DescribeFailure("timerfd_create", errno)};
  return {std::make_unique<TimerFd>(descriptor), ""};
}

Outcome<OsTimer> OpenOsTimer() { return OpenPollableTimer().As<OsTimer>(); }

// Going to sleep and waking again take about this long.
int64_t ShortestNapNs() { return 20'000; }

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
