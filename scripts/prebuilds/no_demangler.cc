// The C++ library that each prebuild carries has a demangler, which is most of its size and only
// words the message of an uncaught exception. With this defined, the linker leaves that one out.

#include <cstddef>

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): the ABI's name.
extern "C" char* __cxa_demangle(const char* /*name*/, char* /*buffer*/, size_t* /*length*/,
                                int* status) {
  constexpr int kNotAMangledName = -2;
  if (status != nullptr) *status = kNotAMangledName;
  return nullptr;
}
