#include "waker.h"

#include <utility>

namespace tickwright {

Outcome<Waker> Waker::Start(std::unique_ptr<OsTimer> timer, Notify notify, void* context) {
  auto waker = std::make_unique<Waker>(std::move(timer), notify, context);
  Outcome<Thread> thread = StartThread(Run, waker.get());
  if (!thread.value) return {nullptr, thread.reason};
  waker->thread_ = std::move(thread.value);
  waker->priority_->AddHelper(*waker->thread_);
  return {std::move(waker), ""};
}

Waker::Waker(std::unique_ptr<OsTimer> timer, Notify notify, void* context)
    : timer_(std::move(timer)), notify_(notify), context_(context) {}

Waker::~Waker() {
  if (!thread_) return;
  priority_->RemoveHelper(*thread_);
  // The timer itself wakes the thread, so stopping needs no second handle.
  stopping_.store(true);
  timer_->Arm(1);
  thread_.reset();
}

void Waker::Run(void* self) {
  auto* waker = static_cast<Waker*>(self);
  for (bool failed = false; !failed;) {
    TimerStatus status = waker->timer_->Wait();
    if (waker->stopping_.load()) return;
    failed = !status.fired;
    if (failed) waker->failure_ = std::move(status.failure);
    waker->notify_(waker->context_, failed);
  }
}

}  // namespace tickwright
