#pragma once

#include <windows.h>

#include <array>
#include <charconv>
#include <string>

#include "../non_copyable.h"

namespace tickwright {

// Owns a kernel handle; a null one stands for a failed call.
class Handle : NonCopyable {
 public:
  explicit Handle(HANDLE handle) : handle_(handle) {}
  ~Handle() {
    if (handle_ != nullptr) CloseHandle(handle_);
  }

  [[nodiscard]] HANDLE get() const { return handle_; }

 private:
  HANDLE handle_;
};

// Null if the library or the function is missing. Importing it instead would then end the load.
template <class Function>
Function* FindFunction(HMODULE library, const char* name) {
  if (library == nullptr) return nullptr;
  // By way of void (*)(), which compilers take to mean that the change of type is meant.
  return reinterpret_cast<Function*>(reinterpret_cast<void (*)()>(GetProcAddress(library, name)));
}

inline std::string DescribeLastError(const char* call) {
  std::array<char, 16> code{};
  char* end = std::to_chars(code.data(), code.data() + code.size(), GetLastError()).ptr;
  return std::string(call) + " failed with error " + std::string(code.data(), end);
}

}  // namespace tickwright
