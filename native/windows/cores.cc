#include <windows.h>

#include "../cpu_source.h"

namespace tickwright {
namespace {

// A mask covers one processor group: on a larger machine, the process's own.
constexpr int kMaskBits = sizeof(DWORD_PTR) * 8;

}  // namespace

std::vector<int> ListCores() {
  std::vector<int> cores;
  DWORD_PTR allowed = 0;
  DWORD_PTR system = 0;
  if (GetProcessAffinityMask(GetCurrentProcess(), &allowed, &system) == 0) return cores;
  for (int core = 0; core < kMaskBits; ++core) {
    if (((allowed >> core) & 1) != 0) cores.push_back(core);
  }
  return cores;
}

bool PinThisThread(int core) {
  return core < kMaskBits && SetThreadAffinityMask(GetCurrentThread(), DWORD_PTR{1} << core) != 0;
}

}  // namespace tickwright
