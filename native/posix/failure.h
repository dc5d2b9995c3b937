#pragma once

#include <cstring>
#include <string>

namespace tickwright {

inline std::string DescribeFailure(const char* call, int error) {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): the text of a known error is a constant.
  return std::string(call) + " failed: " + std::strerror(error);
}

}  // namespace tickwright
