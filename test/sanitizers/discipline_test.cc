#include <cmath>
#include <cstdint>
#include <random>

#include "../../native/pure/counter_discipline.h"
#include "expect.h"

namespace tickwright {
namespace {

constexpr int64_t kMs = 1'000'000;
constexpr int64_t kSecond = 1000 * kMs;

// A CPU counter and an OS clock that the test moves.
struct Machine {
  uint64_t count = 9'000'000'000;
  int64_t os_ns = 5 * kSecond;
  double counts_per_ns = 2.5;
  double slew_ppm = 0;
  // The thread is preempted for this long after each OS read.
  int64_t preemption_ns = 0;
  int os_reads = 0;
  int ordered_counts = 0;
};

void Pass(Machine& machine, int64_t span_ns) {
  const auto span = static_cast<double>(span_ns);
  machine.count += static_cast<uint64_t>(span * machine.counts_per_ns);
  machine.os_ns += span_ns + std::llround(span * machine.slew_ppm / 1e6);
}

struct Clocks {
  Machine* machine;

  [[nodiscard]] uint64_t Count() const { return machine->count; }
  [[nodiscard]] uint64_t OrderedCount() const {
    ++machine->ordered_counts;
    return machine->count;
  }
  [[nodiscard]] int64_t OsNanoseconds() const {
    ++machine->os_reads;
    const int64_t os_ns = machine->os_ns;
    Pass(*machine, machine->preemption_ns);
    return os_ns;
  }
};

struct Rig {
  Machine machine;
  CounterDiscipline<Clocks> clock{Clocks{&machine}};
  int64_t latest_ns = 0;
};

// Every reading has to be close to the OS clock at some time during the call, and not before the
// last.
void Read(Rig& rig, int64_t tolerance_ns = 1000) {
  const int64_t before_ns = rig.machine.os_ns;
  const int64_t reading_ns = rig.clock.Nanoseconds();
  EXPECT(reading_ns >= before_ns - tolerance_ns && reading_ns <= rig.machine.os_ns + tolerance_ns);
  EXPECT(reading_ns >= rig.latest_ns);
  rig.latest_ns = reading_ns;
}

// Reads every 100 us, and returns how many of the reads went to the OS.
int Run(Rig& rig, int64_t span_ns, int64_t tolerance_ns = 1000) {
  const int before = rig.machine.os_reads;
  for (int64_t done_ns = 0; done_ns < span_ns; done_ns += kMs / 10) {
    Pass(rig.machine, kMs / 10);
    Read(rig, tolerance_ns);
  }
  return rig.machine.os_reads - before;
}

void ExpectFastAgain(Rig& rig) {
  Run(rig, 20 * kMs);
  // Each millisecond, one read finds that there has been no pause, and one takes the anchor.
  EXPECT(Run(rig, 100 * kMs) <= 202);
}

void AnswersFromTheOsUntilItHasASlope() {
  Rig rig;
  Read(rig, 0);
  EXPECT(rig.machine.os_reads == 1);
  EXPECT(Run(rig, 3 * kMs, 0) == 30);
  ExpectFastAgain(rig);
}

void TakesNoAnchorForAFewReadsAFrame() {
  Rig rig;
  Run(rig, kSecond);
  const Machine before = rig.machine;
  for (int read = 0; read < 1000; ++read) {
    Pass(rig.machine, read % 10 == 0 ? 4 * kMs : 1000);
    Read(rig, 0);
  }
  EXPECT(rig.machine.ordered_counts == before.ordered_counts);
  EXPECT(rig.machine.os_reads == before.os_reads + 1000);
  ExpectFastAgain(rig);
}

void FollowsTheOsWhenTheCounterJumps() {
  for (const uint64_t count : {uint64_t{1000}, uint64_t{900'000'000'000}, UINT64_MAX - kSecond}) {
    for (const int64_t warm_ns : {8 * kMs, 11 * kMs, kSecond}) {
      Rig rig;
      Run(rig, warm_ns);
      rig.machine.count = count;
      ExpectFastAgain(rig);
      Run(rig, kSecond);
    }
  }
}

void ForgivesASuspendEveryNowAndThen() {
  Rig rig;
  for (int night = 0; night < 30; ++night) {
    Run(rig, 2 * kSecond);
    rig.machine.count = 1000;
  }
  ExpectFastAgain(rig);
}

void FollowsSlewForAnHour() {
  Rig rig;
  Run(rig, kSecond);
  rig.machine.slew_ppm = 100;
  for (int second = 0; second < 3600; ++second) {
    Pass(rig.machine, 990 * kMs);
    Run(rig, 10 * kMs);
  }
  rig.machine.slew_ppm = -500;
  ExpectFastAgain(rig);
}

void TakesNoAnchorFromAPreemptedThread() {
  Rig rig;
  Run(rig, kSecond);
  for (int round = 0; round < 50; ++round) {
    // Past the end of the window, in steps too short to be a pause.
    rig.machine.preemption_ns = 300'000;
    for (int read = 0; read < 3; ++read) {
      Pass(rig.machine, kMs / 3);
      Read(rig);
    }
    rig.machine.preemption_ns = 0;
    Run(rig, kMs / 2);
  }
  ExpectFastAgain(rig);
}

void LearnsANewRateAfterAMigration() {
  Rig rig;
  Run(rig, kSecond);
  rig.machine.counts_per_ns = 3;
  // The window under way is extrapolated at the old rate.
  Run(rig, 2 * kMs, kMs / 5);
  ExpectFastAgain(rig);
}

void GivesUpOnACounterThatKeepsDisagreeing() {
  Rig rig;
  for (int round = 0; round < 20; ++round) {
    Run(rig, 50 * kMs);
    rig.machine.count += static_cast<uint64_t>(round % 2 == 0 ? 4'000'000'000 : -4'000'000'000);
  }
  EXPECT(rig.clock.gave_up());
  EXPECT(Run(rig, 2 * kSecond, 0) == 20'000);
}

void DoesNotFreezeWithTheCounter() {
  Rig rig;
  Run(rig, kSecond);
  rig.machine.counts_per_ns = 0;
  for (int read = 0; read < 200'000; ++read) {
    Pass(rig.machine, 20);
    Read(rig);
  }
  Run(rig, 100 * kMs, 0);
  EXPECT(rig.clock.gave_up());
}

void StaysCloseUnderRandomGapsSlewAndPreemption() {
  // NOLINTNEXTLINE(bugprone-random-generator-seed,cert-msc32-c,cert-msc51-cpp): must be repeatable.
  std::mt19937_64 random(60);
  Rig rig;
  for (int read = 0; read < 500'000; ++read) {
    if (read % 5000 == 0) rig.machine.slew_ppm = static_cast<double>(random() % 1001) - 500;
    rig.machine.preemption_ns = random() % 20 == 0 ? static_cast<int64_t>(random() % 5000) : 0;
    // Long gaps are rare, or there would never be enough reads in a row for an anchor.
    const uint64_t scales = random() % 200 == 0 ? 24 : 13;
    Pass(rig.machine, static_cast<int64_t>(random() % (uint64_t{100} << (random() % scales))));
    Read(rig, 2500);
  }
  EXPECT(!rig.clock.gave_up());
  // Or the extrapolation would not have been tested.
  EXPECT(rig.machine.os_reads < 400'000);
}

}  // namespace
}  // namespace tickwright

int main() {
  using namespace tickwright;
  AnswersFromTheOsUntilItHasASlope();
  TakesNoAnchorForAFewReadsAFrame();
  FollowsTheOsWhenTheCounterJumps();
  ForgivesASuspendEveryNowAndThen();
  FollowsSlewForAnHour();
  TakesNoAnchorFromAPreemptedThread();
  LearnsANewRateAfterAMigration();
  GivesUpOnACounterThatKeepsDisagreeing();
  DoesNotFreezeWithTheCounter();
  StaysCloseUnderRandomGapsSlewAndPreemption();
  std::puts("passed");
}
