// Runs a command under the seccomp filter that a hardened systemd unit, or an old kernel, would
// give it: seccomp FILTER COMMAND [ARGUMENT...]

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <initializer_list>
#include <string_view>
#include <vector>

namespace {

using Filter = std::vector<sock_filter>;

constexpr sock_filter kLoadCall = BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr));
constexpr sock_filter kAllow = BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW);

Filter Answer(std::initializer_list<uint32_t> calls, uint32_t action) {
  Filter filter{kLoadCall};
  for (const uint32_t call : calls) {
    filter.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ, call, 0, 1));
    filter.push_back(BPF_STMT(BPF_RET, action));
  }
  filter.push_back(kAllow);
  return filter;
}

// Denies every policy above SCHED_IDLE too, which is what one with a flag looks like.
Filter RestrictRealtime() {
  return {
      kLoadCall,
      BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_sched_setscheduler, 0, 5),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[1])),
      BPF_JUMP(BPF_JMP | BPF_JEQ, SCHED_OTHER, 3, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ, SCHED_BATCH, 2, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ, SCHED_IDLE, 1, 0),
      BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | EPERM),
      kAllow,
  };
}

Filter FilterNamed(std::string_view name) {
  if (name == "restrict-realtime") return RestrictRealtime();
  if (name == "no-resources") {
    return Answer({SYS_sched_setattr, SYS_sched_setscheduler, SYS_sched_setparam,
                   SYS_sched_setaffinity, SYS_setpriority},
                  SECCOMP_RET_KILL_PROCESS);
  }
  if (name == "old-kernel") {
    return Answer({SYS_sched_setattr, SYS_sched_getattr}, SECCOMP_RET_ERRNO | ENOSYS);
  }
  return {};
}

}  // namespace

int main(int count, char** arguments) {
  if (count < 3) return 2;
  Filter filter = FilterNamed(arguments[1]);
  const sock_fprog program{static_cast<uint16_t>(filter.size()), filter.data()};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1UL, 0UL, 0UL, 0UL) == 0 &&
      prctl(PR_SET_SECCOMP, static_cast<unsigned long>(SECCOMP_MODE_FILTER), &program) == 0) {
    execvp(arguments[2], &arguments[2]);
  }
  std::perror("seccomp");
  return 1;
}
