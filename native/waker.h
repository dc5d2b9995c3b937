#pragma once

#include <atomic>
#include <memory>
#include <string>

#include "os_timer.h"
#include "priority_holds.h"
#include "thread.h"

namespace tickwright {

// A timer, and a helper thread that calls `notify` each time it fires. Once the destructor has
// returned, the thread is gone and `notify` is never called again. The helper follows the priority
// holds of the thread that starts it, which must also destroy it.
class Waker : NonCopyable {
 public:
  // If the timer breaks, the last call has `failed` set, and failure() then gives the reason.
  using Notify = void (*)(void* context, bool failed);

  static Outcome<Waker> Start(std::unique_ptr<OsTimer> timer, Notify notify, void* context);

  Waker(std::unique_ptr<OsTimer> timer, Notify notify, void* context);
  ~Waker();

  [[nodiscard]] OsTimer& timer() const { return *timer_; }
  [[nodiscard]] const std::string& failure() const { return failure_; }

 private:
  static void Run(void* self);

  std::unique_ptr<OsTimer> timer_;
  Notify notify_;
  void* context_;
  std::string failure_;
  std::atomic<bool> stopping_{false};
  std::shared_ptr<PriorityHolds> priority_ = PriorityHolds::OfThisThread();
  std::unique_ptr<Thread> thread_;
};

}  // namespace tickwright
