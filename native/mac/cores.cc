#include "../cpu_source.h"

// macOS takes affinity as a hint at most, so no reading can be tied to a core.
namespace tickwright {

std::vector<int> ListCores() { return {}; }

bool PinThisThread(int /*core*/) { return false; }

}  // namespace tickwright
