#pragma once

#include <cstdio>
#include <cstdlib>

// Unlike assert, it cannot be compiled out.
#define EXPECT(condition) ::Expect((condition), #condition, __FILE__, __LINE__)

inline void Expect(bool holds, const char* condition, const char* file, int line) {
  if (holds) return;
  static_cast<void>(std::fprintf(stderr, "%s:%d: expected %s\n", file, line, condition));
  std::abort();
}
