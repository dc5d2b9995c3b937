// What both entries export.
export type { Clock, Precision, WakeOptions, Wakeup } from './clock/clock.ts';
export { ManualClock } from './clock/manual-clock.ts';
export * from './loop/index.ts';
export { type Diagnostics, diagnostics, type Machine } from './platform/platform.ts';
export type { SourceName } from './platform/sources/catalog.ts';
export { openClock, type SourceClock } from './platform/sources/open-clock.ts';
export { listSources, type SourceInfo } from './platform/sources/source-info.ts';
export { requestTimerResolution, type TimerResolution } from './platform/timer-resolution.ts';
export * from './probe/index.ts';
export type { ChromeTrace, TraceEvent } from './stats/chrome-trace.ts';
export { compareFrameRates, type FrameRateChange } from './stats/compare-frame-rates.ts';
export { FrameStats, type FrameStatsOptions } from './stats/frame-stats.ts';
export type { FrameSummary } from './stats/frame-summary.ts';
export {
  Profiler,
  type ProfilerOptions,
  type ProfilerSection,
  type SectionReport,
} from './stats/profiler.ts';
export { GameTime, ms, seconds } from './time/game-time.ts';
export { hz, type Period, Rate } from './time/rate.ts';
export type { MissedPolicy, Tick, TickerOptions } from './wait/beat-schedule.ts';
export { every, type Ticker } from './wait/every.ts';
export { sleep, sleepUntil } from './wait/sleep.ts';
export { ticks } from './wait/ticks.ts';
export type { WaitOptions } from './wait/wait-options.ts';
