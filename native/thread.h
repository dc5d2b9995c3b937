#pragma once

#include "outcome.h"
#include "pinned.h"

namespace tickwright {

// Joins when destroyed. std::thread would abort the process when no thread can be had.
class Thread : Pinned {
 public:
  virtual ~Thread() = default;
};

using ThreadBody = void (*)(void* argument);

// For brief, urgent work: on Windows and macOS the thread starts at a raised priority.
Outcome<Thread> StartThread(ThreadBody body, void* argument);

}  // namespace tickwright
