#include "../../native/waker.h"

#include <atomic>
#include <chrono>
#include <memory>
#include <thread>
#include <vector>

#include "expect.h"

namespace tickwright {
namespace {

using Counter = std::atomic<int>;

std::unique_ptr<Waker> StartCounting(Counter* wakes) {
  auto started = Waker::Start([](void* counter) { ++*static_cast<Counter*>(counter); }, wakes);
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
    if (round % 4 > 0) waker->timer().Arm(round % 4 == 1 ? 60'000'000'000 : 1 + (round * 100));
    if (round % 8 == 7) waker->timer().Disarm();
    if (round % 3 == 0) BlockFor(1 + (round * 100));
  }
}

}  // namespace
}  // namespace tickwright

int main() {
  tickwright::FiresOnceForEachSettingAndNeverEarly();
  std::vector<std::thread> workers;
  workers.reserve(4);
  for (int worker = 0; worker < 4; ++worker) workers.emplace_back(tickwright::StopsAtEveryStage);
  for (std::thread& worker : workers) worker.join();
  std::puts("passed");
}
