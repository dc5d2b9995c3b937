#include <mach/mach.h>
#include <mach/mach_time.h>
#include <mach/thread_policy.h>
#include <pthread/qos.h>
#include <sched.h>

#include <cerrno>

#include "../posix/failure.h"
#include "../posix/helper_priority.h"

namespace tickwright {
namespace {

// The work that a frame may do before another real-time thread can preempt it, and the time within
// which it is to be done. Sound threads state shorter ones, and so still run first.
constexpr uint64_t kComputationNs = 5'000'000;
constexpr uint64_t kConstraintNs = 10'000'000;

uint32_t ToMachTime(uint64_t nanoseconds) {
  mach_timebase_info_data_t timebase{1, 1};
  mach_timebase_info(&timebase);
  return static_cast<uint32_t>(nanoseconds * timebase.denom / timebase.numer);
}

// Moves a thread to the time-constraint policy and back. That takes away its QoS class for good.
class RealtimePolicy {
 public:
  // Unlike mach_thread_self, this adds no reference to the port.
  explicit RealtimePolicy(pthread_t thread) : port_(pthread_mach_thread_np(thread)) {}

  std::string Enter() {
    // A period of 0 means that there is none.
    thread_time_constraint_policy_data_t policy{0, ToMachTime(kComputationNs),
                                                ToMachTime(kConstraintNs), 1};
    const kern_return_t result = thread_policy_set(port_, THREAD_TIME_CONSTRAINT_POLICY,
                                                   reinterpret_cast<thread_policy_t>(&policy),
                                                   THREAD_TIME_CONSTRAINT_POLICY_COUNT);
    if (result != KERN_SUCCESS) {
      return std::string("thread_policy_set failed: ") + mach_error_string(result);
    }
    entered_ = true;
    return "";
  }

  // False if it had not been entered.
  bool Leave() {
    if (!entered_) return false;
    thread_extended_policy_data_t policy{1};
    thread_policy_set(port_, THREAD_EXTENDED_POLICY, reinterpret_cast<thread_policy_t>(&policy),
                      THREAD_EXTENDED_POLICY_COUNT);
    entered_ = false;
    return true;
  }

 private:
  mach_port_t port_;
  bool entered_ = false;
};

bool IsRealtime(pthread_t thread) {
  thread_time_constraint_policy_data_t policy{};
  mach_msg_type_number_t count = THREAD_TIME_CONSTRAINT_POLICY_COUNT;
  // Set on return if the thread has another policy, and the figures are only the defaults.
  boolean_t is_default = 0;
  return thread_policy_get(pthread_mach_thread_np(thread), THREAD_TIME_CONSTRAINT_POLICY,
                           reinterpret_cast<thread_policy_t>(&policy), &count,
                           &is_default) == KERN_SUCCESS &&
         is_default == 0;
}

// For a thread that can no longer have a QoS class. The highest is that of the user-interactive
// one.
int SetPlainPriority(pthread_t thread, int priority) {
  sched_param parameters{};
  parameters.sched_priority = priority;
  return pthread_setschedparam(thread, SCHED_OTHER, &parameters);
}

int HighestPlainPriority() { return sched_get_priority_max(SCHED_OTHER); }

class OwnPriority final : public PriorityControl {
 public:
  OwnPriority() {
    pthread_get_qos_class_np(pthread_self(), &normal_class_, &normal_offset_);
    int policy = 0;
    pthread_getschedparam(pthread_self(), &policy, &normal_parameters_);
  }

  std::string Set(Priority priority) override {
    if (was_realtime_) return "";
    if (priority == Priority::kRealtime) return realtime_.Enter();
    realtime_.Leave();
    if (priority != Priority::kNormal) return SetClass(QOS_CLASS_USER_INTERACTIVE, 0);
    // The unspecified class cannot be asked for.
    return SetClass(normal_class_ == QOS_CLASS_UNSPECIFIED ? QOS_CLASS_DEFAULT : normal_class_,
                    normal_offset_);
  }

 private:
  [[nodiscard]] std::string SetClass(qos_class_t qos_class, int offset) const {
    int error = pthread_set_qos_class_self_np(qos_class, offset);
    if (error == EPERM) {
      error = SetPlainPriority(pthread_self(), qos_class == QOS_CLASS_USER_INTERACTIVE
                                                   ? HighestPlainPriority()
                                                   : normal_parameters_.sched_priority);
    }
    return error == 0 ? "" : DescribeFailure("setting the thread's QoS class", error);
  }

  RealtimePolicy realtime_{pthread_self()};
  bool was_realtime_ = IsRealtime(pthread_self());
  qos_class_t normal_class_ = QOS_CLASS_UNSPECIFIED;
  int normal_offset_ = 0;
  sched_param normal_parameters_{};
};

// A helper is never below kHigh.
class HelperPriority final : public PriorityControl {
 public:
  explicit HelperPriority(pthread_t helper) : helper_(helper), realtime_(helper) {}

  std::string Set(Priority priority) override {
    if (priority == Priority::kRealtime) return realtime_.Enter();
    if (realtime_.Leave()) SetPlainPriority(helper_, HighestPlainPriority());
    return "";
  }

 private:
  pthread_t helper_;
  RealtimePolicy realtime_;
};

}  // namespace

std::unique_ptr<PriorityControl> ControlThisThread() { return std::make_unique<OwnPriority>(); }

// Otherwise it gets the default class, which is below that of an app's main thread.
void RaiseNewHelper(pthread_attr_t& attributes) {
  pthread_attr_set_qos_class_np(&attributes, QOS_CLASS_USER_INTERACTIVE, 0);
}

std::unique_ptr<PriorityControl> ControlHelper(pthread_t helper) {
  return std::make_unique<HelperPriority>(helper);
}

}  // namespace tickwright
