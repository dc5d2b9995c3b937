#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <ctime>
#include <optional>

#include "../posix/failure.h"
#include "../posix/helper_priority.h"

namespace tickwright {
namespace {

// The least that the kernel takes. A thread with a shorter slice is picked sooner when it wakes,
// and gets no larger share.
constexpr uint64_t kShortSliceNs = 100'000;
// About nine times the share of a thread at 0, and below the -11 that sound servers take.
constexpr int kHighNice = -10;
// Below the kernel's own real-time threads, and those of sound servers.
constexpr int kLowestRealtimePriority = 1;

// These advise the limit, because CAP_SYS_NICE does nothing in a user namespace.
constexpr const char* kAllowHigh =
    ". It needs an RLIMIT_NICE above 20: `--ulimit nice=30` in Docker, `LimitNICE=-10` in systemd, "
    "or `nice -10` in limits.conf. 'responsive' needs no privilege";
constexpr const char* kAllowRealtime =
    ". It needs an RLIMIT_RTPRIO of at least 1: `--ulimit rtprio=1` in Docker, `LimitRTPRIO=1` "
    "without `RestrictRealtime` in systemd, or `rtprio 1` in limits.conf. A kernel with real-time "
    "group scheduling also needs a real-time budget for the control group";

// 0 once the thread has ended. Neither C library offers the id of another thread, but the kernel
// defines the id of a thread's CPU clock as its complement, followed by three bits.
pid_t KernelIdOf(pthread_t thread) {
  clockid_t clock = 0;
  return pthread_getcpuclockid(thread, &clock) == 0 ? ~clock >> 3 : 0;
}

// On Linux the nice value belongs to a thread, whatever POSIX says.
int NiceOf(pid_t thread) { return getpriority(PRIO_PROCESS, static_cast<id_t>(thread)); }

bool SetNice(pid_t thread, int nice) {
  return setpriority(PRIO_PROCESS, static_cast<id_t>(thread), nice) == 0;
}

// The first version of the kernel's sched_attr. The system calls below are made directly, because
// musl's sched_setscheduler and its kin only fail.
struct Attributes {
  static constexpr uint64_t kResetOnFork = 1;

  uint32_t size = sizeof(Attributes);
  uint32_t policy = 0;
  uint64_t flags = 0;
  int32_t nice = 0;
  uint32_t priority = 0;
  uint64_t slice_ns = 0;
  uint64_t deadline_ns = 0;
  uint64_t period_ns = 0;
};

// 0 before Linux 6.12, and for a real-time thread.
uint64_t SliceOf(pid_t thread) {
  Attributes attributes;
  syscall(SYS_sched_getattr, thread, &attributes, sizeof attributes, 0);
  return attributes.slice_ns;
}

// The policy of a thread that is not real-time.
struct Policy {
  int kind = SCHED_OTHER;
  // Keeps a slice, a negative nice value and a real-time policy from new threads and children.
  bool reset_on_fork = false;
  // 0 stands for the system's default.
  uint64_t slice_ns = 0;

  // Empty for a real-time thread.
  static std::optional<Policy> Of(pid_t thread) {
    const int flagged = std::max(static_cast<int>(syscall(SYS_sched_getscheduler, thread)), 0);
    const int kind = flagged & ~SCHED_RESET_ON_FORK;
    if (kind == SCHED_FIFO || kind == SCHED_RR || kind == SCHED_DEADLINE) return std::nullopt;
    return Policy{kind, kind != flagged, SliceOf(thread)};
  }

  // systemd's RestrictRealtime denies every sched_setscheduler that has SCHED_RESET_ON_FORK, so
  // that call serves only kernels before 3.14.
  [[nodiscard]] bool ApplyTo(pid_t thread) const {
    Attributes attributes;
    attributes.policy = static_cast<uint32_t>(kind);
    attributes.flags = reset_on_fork ? Attributes::kResetOnFork : 0;
    attributes.nice = NiceOf(thread);
    attributes.slice_ns = slice_ns;
    if (syscall(SYS_sched_setattr, thread, &attributes, 0) == 0) return true;
    const int flagged = reset_on_fork ? kind | SCHED_RESET_ON_FORK : kind;
    return errno == ENOSYS &&
           syscall(SYS_sched_setscheduler, thread, flagged, &attributes.priority) == 0;
  }
};

constexpr Policy kRaised{SCHED_OTHER, true, kShortSliceNs};

class LinuxPriority final : public PriorityControl {
 public:
  explicit LinuxPriority(pthread_t thread) : thread_(thread) {}

  std::string Set(Priority priority) override {
    const pid_t id = KernelIdOf(thread_);
    if (id <= 0) return "the thread has ended";
    if (!normal_ && priority != Priority::kNormal) normal_ = Policy::Of(id);
    // There is nothing to restore, or the thread was real-time already.
    if (!normal_) return "";
    const Policy normal = *normal_;
    if (priority == Priority::kRealtime) return SetRealtime(id);
    if (priority == Priority::kHigh) return SetHigh(id);
    RestoreNice(id);
    if (priority == Priority::kNormal) return Restore(id, normal);
    if (normal.slice_ns == 0) return "a short time slice needs Linux 6.12 or later";
    return kRaised.ApplyTo(id) ? "" : DescribeFailure("sched_setattr", errno);
  }

 private:
  // Round-robin, so that two real-time threads on one core take turns. Not by sched_setattr, which
  // would get past a RestrictRealtime that is meant to forbid this.
  static std::string SetRealtime(pid_t id) {
    // The kernel's sched_param is this one int.
    const int priority = kLowestRealtimePriority;
    if (syscall(SYS_sched_setscheduler, id, SCHED_RR | SCHED_RESET_ON_FORK, &priority) == 0) {
      return "";
    }
    return DescribeFailure("sched_setscheduler", errno) + kAllowRealtime;
  }

  std::string SetHigh(pid_t id) {
    const int before = NiceOf(id);
    // RLIMIT_NICE may allow only part of the way.
    int nice = kHighNice;
    while (nice < before && nice < 0 && !SetNice(id, nice)) ++nice;
    if (nice >= 0) return DescribeFailure("setpriority", errno) + kAllowHigh;
    if (nice < before && !normal_nice_) normal_nice_ = before;
    if (kRaised.ApplyTo(id)) return "";
    std::string refusal = DescribeFailure("sched_setattr", errno);
    RestoreNice(id);
    return refusal;
  }

  void RestoreNice(pid_t id) {
    if (normal_nice_) SetNice(id, *normal_nice_);
    normal_nice_.reset();
  }

  static std::string Restore(pid_t id, const Policy& normal) {
    // The kernel does not say whether a slice was its default, so that is tried first.
    Policy policy{normal.kind, normal.reset_on_fork, 0};
    if (!policy.ApplyTo(id)) {
      // Only CAP_SYS_NICE can clear the flag.
      policy.reset_on_fork = true;
      if (!policy.ApplyTo(id)) return DescribeFailure("sched_setattr", errno);
    }
    if (SliceOf(id) == normal.slice_ns) return "";
    policy.slice_ns = normal.slice_ns;
    return policy.ApplyTo(id) ? "" : DescribeFailure("sched_setattr", errno);
  }

  pthread_t thread_;
  // Empty until there is something to restore.
  std::optional<Policy> normal_;
  std::optional<int> normal_nice_;
};

}  // namespace

std::unique_ptr<PriorityControl> ControlThisThread() {
  return std::make_unique<LinuxPriority>(pthread_self());
}

// A hardened service is ended for a scheduling call, so none is made unless it was asked for.
void RaiseNewHelper(pthread_attr_t& /*attributes*/) {}

std::unique_ptr<PriorityControl> ControlHelper(pthread_t helper) {
  return std::make_unique<LinuxPriority>(helper);
}

}  // namespace tickwright
