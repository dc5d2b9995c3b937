#include "source.h"

#include <ctime>

#include "cpu_source.h"

namespace tickwright {

Outcome<Source> OpenSource(std::string_view name) {
  if (name == "tsc") return OpenCpuSource();
  if (name == "time") {
    return MakeSource<Kind::kWall>(1, [] { return static_cast<int64_t>(std::time(nullptr)); });
  }
  return OpenOsSource(name);
}

}  // namespace tickwright
