#pragma once

#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "outcome.h"
#include "priority.h"
#include "thread.h"

namespace tickwright {

// Keeps a thread, and the helper threads that wake it, at the highest priority that anyone holds.
// For use on that thread only.
class PriorityHolds : NonCopyable, public std::enable_shared_from_this<PriorityHolds> {
 public:
  // The same for every copy of the package on this thread. It lives as long as someone shares it.
  static std::shared_ptr<PriorityHolds> OfThisThread();

  ~PriorityHolds();

  // Empty on success, and only then to be released. Otherwise the reason.
  std::string Acquire(Priority priority);
  void Release(Priority priority);

  // A helper must be removed before it is destroyed.
  void AddHelper(Thread& helper);
  void RemoveHelper(const Thread& helper);

 private:
  struct Helper {
    Thread* thread;
    // Null while nothing is held, like control_.
    std::unique_ptr<PriorityControl> control;
  };

  [[nodiscard]] bool IsHeld(Priority priority) const { return held_.find(priority) != held_.end(); }
  [[nodiscard]] Priority Highest() const;
  void Apply();
  void ApplyTo(Helper& helper) const;

  // Null while nothing is held, so that the next hold starts from the priority of that time.
  std::unique_ptr<PriorityControl> control_;
  std::vector<Helper> helpers_;
  // One entry for each hold.
  std::multiset<Priority> held_;
};

// One granted request of the calling thread, which ends when it is destroyed.
class PriorityHold : NonCopyable {
 public:
  static Outcome<PriorityHold> Request(Priority priority);

  PriorityHold(std::shared_ptr<PriorityHolds> holds, Priority priority)
      : holds_(std::move(holds)), priority_(priority) {}
  ~PriorityHold() { holds_->Release(priority_); }

 private:
  std::shared_ptr<PriorityHolds> holds_;
  Priority priority_;
};

}  // namespace tickwright
