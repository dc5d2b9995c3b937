#include "../thread.h"

#include <pthread.h>

#include <csignal>
#include <ctime>
#include <limits>
#include <utility>

#include "failure.h"
#include "helper_priority.h"

namespace tickwright {
namespace {

class PosixThread final : public Thread {
 public:
  PosixThread(ThreadBody body, void* argument) : body_(body), argument_(argument) {
    // A new thread inherits the mask, and the process's signals belong to the host's threads.
    sigset_t all{};
    sigset_t previous{};
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    pthread_attr_t attributes{};
    pthread_attr_init(&attributes);
    RaiseNewHelper(attributes);
    error_ = pthread_create(&handle_, &attributes, Run, this);
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  }

  ~PosixThread() override {
    if (error_ == 0) pthread_join(handle_, nullptr);
  }

  std::unique_ptr<PriorityControl> ControlPriority() override { return ControlHelper(handle_); }

  [[nodiscard]] int error() const { return error_; }

 private:
  static void* Run(void* self) {
    auto* thread = static_cast<PosixThread*>(self);
    thread->body_(thread->argument_);
    return nullptr;
  }

  ThreadBody body_;
  void* argument_;
  pthread_t handle_{};
  int error_ = 0;
};

}  // namespace

Outcome<Thread> StartThread(ThreadBody body, void* argument) {
  auto thread = std::make_unique<PosixThread>(body, argument);
  if (thread->error() != 0) return {nullptr, DescribeFailure("pthread_create", thread->error())};
  return {std::move(thread), ""};
}

double ThreadCpuNs() {
  timespec time{};
  if (clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time) != 0) {
    return std::numeric_limits<double>::quiet_NaN();
  }
  return (static_cast<double>(time.tv_sec) * 1e9) + static_cast<double>(time.tv_nsec);
}

}  // namespace tickwright
