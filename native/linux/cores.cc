#include <sched.h>

#include "../cpu_source.h"

namespace tickwright {

std::vector<int> ListCores() {
  std::vector<int> cores;
  cpu_set_t allowed{};
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return cores;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &allowed)) cores.push_back(core);
  }
  return cores;
}

bool PinThisThread(int core) {
  if (core >= CPU_SETSIZE) return false;
  cpu_set_t only{};
  CPU_SET(core, &only);
  return sched_setaffinity(0, sizeof only, &only) == 0;
}

}  // namespace tickwright
