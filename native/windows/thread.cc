#include "../thread.h"

#include <limits>
#include <utility>

#include "handle.h"
#include "helper_priority.h"

namespace tickwright {
namespace {

class WindowsThread final : public Thread {
 public:
  WindowsThread(ThreadBody body, void* argument)
      : body_(body), argument_(argument), handle_(CreateThread(nullptr, 0, Run, this, 0, nullptr)) {
    if (started()) RaiseNewHelper(handle_.get());
  }

  ~WindowsThread() override {
    if (started()) WaitForSingleObject(handle_.get(), INFINITE);
  }

  std::unique_ptr<PriorityControl> ControlPriority() override {
    return ControlHelper(handle_.get());
  }

  [[nodiscard]] bool started() const { return handle_.get() != nullptr; }

 private:
  static DWORD WINAPI Run(void* self) {
    auto* thread = static_cast<WindowsThread*>(self);
    thread->body_(thread->argument_);
    return 0;
  }

  ThreadBody body_;
  void* argument_;
  Handle handle_;
};

}  // namespace

Outcome<Thread> StartThread(ThreadBody body, void* argument) {
  auto thread = std::make_unique<WindowsThread>(body, argument);
  if (!thread->started()) return {nullptr, DescribeLastError("CreateThread")};
  return {std::move(thread), ""};
}

// GetThreadTimes moves in steps of 15.6 ms, and QueryThreadCycleTime has no fixed rate.
double ThreadCpuNs() { return std::numeric_limits<double>::quiet_NaN(); }

}  // namespace tickwright
