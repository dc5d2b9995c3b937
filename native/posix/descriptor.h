#pragma once

#include <unistd.h>

#include "../non_copyable.h"

namespace tickwright {

// Owns a file descriptor; a negative one stands for a failed open.
class Descriptor : NonCopyable {
 public:
  explicit Descriptor(int number) : number_(number) {}
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  [[nodiscard]] int get() const { return number_; }

 private:
  int number_;
};

}  // namespace tickwright
