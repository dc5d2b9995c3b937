#pragma once

#include <memory>

#include "non_copyable.h"
#include "outcome.h"
#include "priority.h"

namespace tickwright {

// Joins when destroyed. std::thread would abort the process when no thread can be had.
class Thread : NonCopyable {
 public:
  virtual ~Thread() = default;

  // For use by the thread that started this one, and no longer than this object lives.
  virtual std::unique_ptr<PriorityControl> ControlPriority() = 0;
};

using ThreadBody = void (*)(void* argument);

// For brief, urgent work: on Windows and macOS the thread starts at a raised priority.
Outcome<Thread> StartThread(ThreadBody body, void* argument);

// The CPU time that the calling thread has used, or NaN where no clock is fine enough for a frame.
double ThreadCpuNs();

}  // namespace tickwright
