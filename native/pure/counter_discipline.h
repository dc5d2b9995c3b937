#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "counter_sample.h"
#include "extrapolation.h"

namespace tickwright {

// Tells the OS clock's time at the price of a CPU counter read, by extrapolating a short way from
// the last reading of both. Reads that are few and far between go to the OS clock itself.
// `Clocks` has Count(), OrderedCount() and OsNanoseconds().
template <class Clocks>
class CounterDiscipline {
 public:
  explicit CounterDiscipline(Clocks clocks = {}) : clocks_(clocks) {}

  int64_t Nanoseconds() {
    return extrapolation_.TryAdvance(clocks_.Count()) ? extrapolation_.latest_ns() : AskOs();
  }

  // The counter kept disagreeing with the OS clock, which now answers every read.
  [[nodiscard]] bool gave_up() const { return mismatches_ >= kMismatchesToGiveUp; }

 private:
  // One or two microseconds. A wider sample was interrupted, and its midpoint means little.
  static constexpr uint64_t kWidestSpreadCounts = 4096;
  // Long enough that the widest samples leave the slope within 500 ppm.
  static constexpr int64_t kShortestBaselineNs = 4'000'000;
  // What sampling error and a change of slew can explain. More than that is a jump.
  static constexpr double kToleranceNs = 3000;
  static constexpr double kToleranceShare = 0.002;
  // Real counters run between 1 MHz and 100 GHz.
  static constexpr double kLeastNsPerCount = 0.01;
  static constexpr double kMostNsPerCount = 1000;
  // A suspend or a migration is one mismatch, and is forgotten after a second of agreement.
  static constexpr int kMismatchesToGiveUp = 8;
  static constexpr int64_t kForgottenAfterNs = 1'000'000'000;

  // An anchor that is taken once a frame runs cold, and costs as much as it saves a great many
  // reads.
  static constexpr int kReadsBeforeAnchoring = 64;

  // Kept out of line, as Anchor is, so that the read before it stays short.
  [[gnu::noinline]] int64_t AskOs() {
    extrapolation_.End();
    const int64_t os_ns = clocks_.OsNanoseconds();
    extrapolation_.AdvanceTo(IsWorthAnchoring(os_ns) ? Anchor() : os_ns);
    return extrapolation_.latest_ns();
  }

  bool IsWorthAnchoring(int64_t os_ns) {
    if (os_ns > extrapolation_.latest_ns() + Extrapolation::kLengthNs) reads_since_pause_ = 0;
    if (reads_since_pause_ == kReadsBeforeAnchoring) return !gave_up();
    ++reads_since_pause_;
    return false;
  }

  [[gnu::noinline]] int64_t Anchor() {
    const CounterSample sample = TakeSample(clocks_);
    if (sample.spread > kWidestSpreadCounts) return sample.os_ns;

    if (!has_baseline_) {
      StartBaseline(sample);
    } else if (!Predicts(sample) || !FitSlope(sample)) {
      ++mismatches_;
      StartBaseline(sample);
    }
    anchor_ = sample;
    return sample.os_ns;
  }

  void StartBaseline(const CounterSample& sample) {
    has_baseline_ = true;
    baseline_ = sample;
    ns_per_count_ = 0;
  }

  [[nodiscard]] bool Predicts(const CounterSample& sample) const {
    if (ns_per_count_ == 0) return true;
    const auto elapsed_ns = static_cast<double>(sample.os_ns - anchor_.os_ns);
    const double predicted_ns = static_cast<double>(sample.count - anchor_.count) * ns_per_count_;
    return std::abs(predicted_ns - elapsed_ns) <= kToleranceNs + (elapsed_ns * kToleranceShare);
  }

  // Returns false if no real counter has such a slope.
  bool FitSlope(const CounterSample& sample) {
    const int64_t baseline_ns = sample.os_ns - baseline_.os_ns;
    if (baseline_ns < kShortestBaselineNs) return true;
    const uint64_t counts = std::max<uint64_t>(sample.count - baseline_.count, 1);
    const double fitted = static_cast<double>(baseline_ns) / static_cast<double>(counts);
    if (fitted < kLeastNsPerCount || fitted > kMostNsPerCount) return false;

    // A first fit may span a jump, so a slope is used only once it has predicted a whole window.
    if (ns_per_count_ == 0) {
      proven_at_ns_ = sample.os_ns + Extrapolation::kLengthNs;
    } else if (sample.os_ns >= proven_at_ns_) {
      extrapolation_.Begin(sample.count, sample.os_ns, fitted);
      if (baseline_ns >= kForgottenAfterNs) mismatches_ = 0;
    }
    ns_per_count_ = fitted;
    return true;
  }

  // What every read uses comes first, to share a cache line.
  Extrapolation extrapolation_;
  Clocks clocks_;
  int reads_since_pause_ = 0;
  CounterSample anchor_;
  int mismatches_ = 0;
  bool has_baseline_ = false;
  CounterSample baseline_;
  double ns_per_count_ = 0;
  int64_t proven_at_ns_ = 0;
};

}  // namespace tickwright
