#include "../posix/clocks.h"

namespace tickwright {

Outcome<Source> OpenOsSource(std::string_view name) { return OpenPosixSource(name); }

}  // namespace tickwright
