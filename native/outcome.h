#pragma once

#include <memory>
#include <string>

namespace tickwright {

// A new object, or the reason why there is none. The addon is built without exceptions.
template <class T>
struct Outcome {
  std::unique_ptr<T> value;
  std::string reason;
};

}  // namespace tickwright
