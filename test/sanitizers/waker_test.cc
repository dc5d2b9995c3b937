#include "../../native/waker.h"

#include <atomic>
#include <chrono>
#include <memory>
#include <thread>
#include <vector>

#include "../../native/timer_pool.h"
#include "expect.h"

namespace tickwright {
namespace {

using Counter = std::atomic<int>;

std::unique_ptr<Waker> StartCounting(Counter* wakes) {
  auto started = Waker::Start(
      OpenOsTimer().value,
      [](void* counter, bool failed) {
        EXPECT(!failed);
        ++*static_cast<Counter*>(counter);
      },
      wakes);
  EXPECT(started.value != nullptr);
  return std::move(started.value);
}

void FiresOnceForEachSettingAndNeverEarly() {
  Counter wakes{0};
  const auto waker = StartCounting(&wakes);
  for (int round = 1; round <= 200; ++round) {
    const auto start = std::chrono::steady_clock::now();
    waker->timer().Arm(60'000'000'000);
    waker->timer().Arm(200'000);
    while (wakes < round) std::this_thread::yield();
    EXPECT(std::chrono::steady_clock::now() - start >= std::chrono::microseconds(200));
    EXPECT(wakes == round);
  }
}

// The counter is freed right after the waker, so a late call would be caught.
void StopsAtEveryStage() {
  for (int round = 0; round < 300; ++round) {
    const auto wakes = std::make_unique<Counter>(0);
    const auto waker = StartCounting(wakes.get());
    // Granted or not, a hold must be safe on a helper thread that is only just starting.
    const auto hold = PriorityHold::Request(Priority::kHigh);
    if (round % 4 > 0) waker->timer().Arm(round % 4 == 1 ? 60'000'000'000 : 1 + (round * 100));
    if (round % 3 == 0) BlockFor(1 + (round * 100));
  }
}

// Fires a number of times without waiting, and is then broken for good.
class BreakingTimer final : public OsTimer {
 public:
  explicit BreakingTimer(int fires) : fires_(fires) {}

  void Arm(int64_t /*delay_ns*/) override {}
  TimerStatus Wait() override {
    return fires_-- > 0 ? TimerStatus{true, ""} : TimerStatus{false, "the timer is worn out"};
  }
  [[nodiscard]] const char* api() const override { return "test"; }

 private:
  int fires_;
};

void ReportsABrokenTimerOnce() {
  struct Calls {
    Counter wakes{0};
    Counter failures{0};
  } calls;
  const auto count = [](void* context, bool failed) {
    auto* counted = static_cast<Calls*>(context);
    ++(failed ? counted->failures : counted->wakes);
  };
  const auto waker = Waker::Start(std::make_unique<BreakingTimer>(3), count, &calls).value;
  while (calls.failures == 0) std::this_thread::yield();
  EXPECT(waker->failure() == "the timer is worn out");
  BlockFor(5'000'000);
  EXPECT(calls.wakes == 3 && calls.failures == 1);
}

template <class Body>
void OnThreads(int count, Body body) {
  std::vector<std::thread> threads(static_cast<size_t>(count));
  for (std::thread& thread : threads) thread = std::thread(body);
  for (std::thread& thread : threads) thread.join();
}

void PoolReusesTimersAndNeverSharesOne() {
  static Counter opened{0};
  TimerPool pool([] {
    ++opened;
    return OpenOsTimer();
  });
  const auto nap = [&pool] {
    for (int round = 0; round < 50; ++round) {
      const auto start = std::chrono::steady_clock::now();
      EXPECT(pool.BlockFor(200'000));
      EXPECT(std::chrono::steady_clock::now() - start >= std::chrono::microseconds(200));
    }
  };
  nap();
  EXPECT(opened == 1);
  // More threads than the pool has room for.
  OnThreads(24, nap);
}

void PoolDropsABrokenTimer() {
  TimerPool pool([] { return Outcome<OsTimer>{std::make_unique<BreakingTimer>(1), ""}; });
  EXPECT(pool.BlockFor(1));
  EXPECT(!pool.BlockFor(1));
  EXPECT(pool.BlockFor(1));
  EXPECT(!TimerPool([] { return Outcome<OsTimer>{}; }).BlockFor(1));
}

}  // namespace
}  // namespace tickwright

int main() {
  tickwright::FiresOnceForEachSettingAndNeverEarly();
  tickwright::OnThreads(4, tickwright::StopsAtEveryStage);
  tickwright::ReportsABrokenTimerOnce();
  tickwright::PoolReusesTimersAndNeverSharesOne();
  tickwright::PoolDropsABrokenTimer();
  std::puts("passed");
}
