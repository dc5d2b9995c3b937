#pragma once

#include <memory>
#include <string>
#include <utility>

namespace tickwright {

// A new object, or the reason why there is none. The addon is built without exceptions.
template <class T>
struct Outcome {
  std::unique_ptr<T> value;
  std::string reason;

  template <class Base>
  Outcome<Base> As() && {
    return {std::move(value), std::move(reason)};
  }
};

}  // namespace tickwright
