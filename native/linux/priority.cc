#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <ctime>
#include <optional>
#include <utility>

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

// The calling thread's time slice.
class TimeSlice {
 public:
  void Shorten(bool shorten) {
    wanted_ = shorten && !MayBeKilledForAsking();
    Apply();
  }

  // To be called after a change of policy too: a real-time thread has no slice to set.
  void Apply() {
    if (!wanted_ && normal_ns_ == 0) return;
    Attributes now = Read();
    // Kernels before 6.12 report no slice.
    if (now.policy != SCHED_OTHER || now.slice_ns == 0) return;
    if (wanted_) {
      SetShort(now);
    } else {
      Restore(now);
    }
  }

 private:
  // The first version of the kernel's sched_attr.
  struct Attributes {
    uint32_t size = sizeof(Attributes);
    uint32_t policy = 0;
    uint64_t flags = 0;
    int32_t nice = 0;
    uint32_t priority = 0;
    uint64_t slice_ns = 0;
    uint64_t deadline_ns = 0;
    uint64_t period_ns = 0;
  };

  static constexpr uint64_t kShortestNs = 100'000;
  static constexpr uint64_t kResetOnFork = 1;

  // systemd's SystemCallFilter ends a process for a call that it forbids, and hardened units forbid
  // this one. Container runtimes only make a forbidden call fail.
  static bool MayBeKilledForAsking() {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): read once, and there is no safe way.
    static const bool under_systemd = std::getenv("INVOCATION_ID") != nullptr;
    return under_systemd && prctl(PR_GET_SECCOMP, 0UL, 0UL, 0UL, 0UL) > 0;
  }

  static Attributes Read() {
    Attributes attributes;
    syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0);
    return attributes;
  }

  static bool Write(Attributes attributes) {
    return syscall(SYS_sched_setattr, 0, &attributes, 0) == 0;
  }

  // The flag keeps the slice from children. It would keep a negative nice value from them too, so
  // with one it is left as it is.
  void SetShort(Attributes now) {
    if (normal_ns_ == 0) normal_ns_ = now.slice_ns;
    if (now.nice >= 0 && (now.flags & kResetOnFork) == 0) {
      now.flags |= kResetOnFork;
      added_flag_ = true;
    }
    now.slice_ns = kShortestNs;
    Write(now);
  }

  void Restore(Attributes now) {
    // 0 stands for the system's default.
    now.slice_ns = 0;
    Attributes unflagged = now;
    if (added_flag_ && now.nice >= 0) unflagged.flags &= ~kResetOnFork;
    // Only CAP_SYS_NICE can clear the flag.
    if (!Write(unflagged)) Write(now);
    now = Read();
    if (std::exchange(now.slice_ns, normal_ns_) != normal_ns_) Write(now);
    *this = {};
  }

  // 0 unless the slice has been shortened.
  uint64_t normal_ns_ = 0;
  bool wanted_ = false;
  bool added_flag_ = false;
};

thread_local TimeSlice time_slice;

class LinuxPriority final : public PriorityControl {
 public:
  explicit LinuxPriority(pthread_t thread) : thread_(thread) {}

  std::string Set(Priority priority) override {
    std::string refusal = Change(priority);
    if (pthread_equal(thread_, pthread_self()) != 0) time_slice.Apply();
    return refusal;
  }

 private:
  std::string Change(Priority priority) {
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

void ShortenTimeSlice(bool shorten) { time_slice.Shorten(shorten); }

// Every raise needs a privilege here.
void RaiseNewHelper(pthread_attr_t& /*attributes*/) {}

std::unique_ptr<PriorityControl> ControlHelper(pthread_t helper) {
  return std::make_unique<LinuxPriority>(helper);
}

}  // namespace tickwright
