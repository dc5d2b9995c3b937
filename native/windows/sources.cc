#include <windows.h>
// Needs windows.h first.
#include <mmsystem.h>

#include "../pure/wrap_widener.h"
#include "../source.h"
#include "../timer_resolution.h"

namespace tickwright {
namespace {

constexpr int64_t kMillisecondsPerSecond = 1000;
constexpr int64_t kFileTimeFrequency = 10'000'000;

int64_t ReadTickCount64() { return static_cast<int64_t>(GetTickCount64()); }

int64_t ReadPerformanceCounter() {
  LARGE_INTEGER count{};
  QueryPerformanceCounter(&count);
  return count.QuadPart;
}

// Fixed at boot; 0 if there is no counter.
int64_t PerformanceFrequency() {
  LARGE_INTEGER frequency{};
  return QueryPerformanceFrequency(&frequency) != 0 ? frequency.QuadPart : 0;
}

int64_t ReadFileTime() {
  FILETIME time{};
  GetSystemTimeAsFileTime(&time);
  return (int64_t{time.dwHighDateTime} << 32) | time.dwLowDateTime;
}

class WidenedCounter {
 public:
  using Read = DWORD(WINAPI*)();

  explicit WidenedCounter(Read read) : read_(read), widener_(read(), ReadTickCount64()) {}

  int64_t operator()() const { return widener_.Widen(read_(), ReadTickCount64()); }

 private:
  Read read_;
  WrapWidener widener_;
};

class MultimediaSource final : public CounterSource<Kind::kMonotonic, WidenedCounter> {
 public:
  MultimediaSource() : CounterSource(kMillisecondsPerSecond, WidenedCounter(timeGetTime)) {}

  void Close() override { hold_.reset(); }

 private:
  std::unique_ptr<ResolutionHold> hold_ = HoldTimerResolution(1);
};

}  // namespace

Outcome<Source> OpenOsSource(std::string_view name) {
  if (name == "qpc") {
    const int64_t frequency = PerformanceFrequency();
    if (frequency <= 0) return {nullptr, "QueryPerformanceFrequency failed"};
    return MakeSource<Kind::kMonotonic>(frequency, [] { return ReadPerformanceCounter(); });
  }
  if (name == "timegettime") return {std::make_unique<MultimediaSource>(), ""};
  // For the probe, which shows what timeBeginPeriod is worth.
  if (name == "timegettime-unraised") {
    return MakeSource<Kind::kMonotonic>(kMillisecondsPerSecond, WidenedCounter(timeGetTime));
  }
  if (name == "tickcount") {
    return MakeSource<Kind::kMonotonic>(kMillisecondsPerSecond, WidenedCounter(GetTickCount));
  }
  if (name == "tickcount64") {
    return MakeSource<Kind::kMonotonic>(kMillisecondsPerSecond, ReadTickCount64);
  }
  if (name == "filetime") return MakeSource<Kind::kWall>(kFileTimeFrequency, ReadFileTime);
  return NoSuchSource();
}

int64_t UnsteeredNanoseconds() {
  const int64_t frequency = PerformanceFrequency();
  return frequency > 0 ? CountsToNanoseconds(ReadPerformanceCounter(), frequency) : 0;
}

}  // namespace tickwright
