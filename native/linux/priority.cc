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

// About nine times the share of a thread at 0, and below the -11 that sound servers take.
constexpr int kHighNice = -10;
// Below the kernel's own real-time threads, and those of sound servers.
constexpr int kLowestRealtimePriority = 1;

constexpr const char* kAllowHigh =
    ". It needs CAP_SYS_NICE or an RLIMIT_NICE above 20: `--cap-add SYS_NICE` or `--ulimit "
    "nice=30` "
    "in Docker, `LimitNICE=-10` in systemd";
constexpr const char* kAllowRealtime =
    ". It needs CAP_SYS_NICE or an RLIMIT_RTPRIO of at least 1: `--cap-add SYS_NICE` or `--ulimit "
    "rtprio=1` in Docker, `LimitRTPRIO=1` in systemd. A kernel with real-time group scheduling "
    "also "
    "needs a real-time budget for the control group";

// 0 once the thread has ended. Neither C library offers the id of another thread, but the kernel
// defines the id of a thread's CPU clock as its complement, followed by three bits.
pid_t KernelIdOf(pthread_t thread) {
  clockid_t clock = 0;
  return pthread_getcpuclockid(thread, &clock) == 0 ? ~clock >> 3 : 0;
}

// The system calls are made directly, because musl's sched_setscheduler and its kin only fail.
struct Policy {
  // With SCHED_RESET_ON_FORK, if that is set.
  int kind = SCHED_OTHER;
  int priority = 0;

  static Policy Of(pid_t thread) {
    Policy policy;
    policy.kind = std::max(static_cast<int>(syscall(SYS_sched_getscheduler, thread)), SCHED_OTHER);
    // The kernel's sched_param is this one int.
    syscall(SYS_sched_getparam, thread, &policy.priority);
    return policy;
  }

  [[nodiscard]] bool ApplyTo(pid_t thread) const {
    return syscall(SYS_sched_setscheduler, thread, kind, &priority) == 0;
  }

  // Keeps a real-time policy and a negative nice value from new threads and child processes.
  [[nodiscard]] Policy NotInherited() const { return {kind | SCHED_RESET_ON_FORK, priority}; }

  [[nodiscard]] bool IsRealtime() const {
    return priority > 0 || (kind & ~SCHED_RESET_ON_FORK) == SCHED_DEADLINE;
  }
};

// On Linux the nice value belongs to a thread, whatever POSIX says.
int NiceOf(pid_t thread) { return getpriority(PRIO_PROCESS, static_cast<id_t>(thread)); }

bool SetNice(pid_t thread, int nice) {
  return setpriority(PRIO_PROCESS, static_cast<id_t>(thread), nice) == 0;
}

class LinuxPriority final : public PriorityControl {
 public:
  explicit LinuxPriority(pthread_t thread) : thread_(thread) {}

  std::string Set(Priority priority) override {
    const pid_t id = KernelIdOf(thread_);
    if (id <= 0) return "the thread has ended";
    if (!normal_policy_) {
      if (priority == Priority::kNormal) return "";
      const Policy policy = Policy::Of(id);
      if (policy.IsRealtime()) return "";
      normal_policy_ = policy;
    }
    if (priority == Priority::kRealtime) return SetRealtime(id);
    if (priority == Priority::kHigh) return SetHigh(id);
    const Policy normal = *normal_policy_;
    RestoreNice(id);
    // Only CAP_SYS_NICE can clear the flag. Left set, it still keeps a negative nice value from
    // children.
    const bool restored = normal.ApplyTo(id) || normal.NotInherited().ApplyTo(id);
    return restored ? "" : DescribeFailure("sched_setscheduler", errno);
  }

 private:
  // Round-robin, so that two real-time threads on one core take turns.
  static std::string SetRealtime(pid_t id) {
    if (Policy{SCHED_RR, kLowestRealtimePriority}.NotInherited().ApplyTo(id)) return "";
    return DescribeFailure("sched_setscheduler", errno) + kAllowRealtime;
  }

  std::string SetHigh(pid_t id) {
    const int before = NiceOf(id);
    // RLIMIT_NICE may allow only part of the way.
    int nice = kHighNice;
    while (nice < before && nice < 0 && !SetNice(id, nice)) ++nice;
    if (nice >= 0) return DescribeFailure("setpriority", errno) + kAllowHigh;
    if (nice < before && !normal_nice_) normal_nice_ = before;
    if (Policy{}.NotInherited().ApplyTo(id)) return "";
    std::string refusal = DescribeFailure("sched_setscheduler", errno) + kAllowHigh;
    RestoreNice(id);
    return refusal;
  }

  void RestoreNice(pid_t id) {
    if (normal_nice_) SetNice(id, *normal_nice_);
    normal_nice_.reset();
  }

  pthread_t thread_;
  // Empty until there is something to restore.
  std::optional<Policy> normal_policy_;
  std::optional<int> normal_nice_;
};

}  // namespace

std::unique_ptr<PriorityControl> ControlThisThread() {
  return std::make_unique<LinuxPriority>(pthread_self());
}

// Every raise needs a privilege here.
void RaiseNewHelper(pthread_attr_t& /*attributes*/) {}

std::unique_ptr<PriorityControl> ControlHelper(pthread_t helper) {
  return std::make_unique<LinuxPriority>(helper);
}

}  // namespace tickwright
