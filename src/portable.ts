// What both entries export.
export type { Clock, Precision, WakeOptions, Wakeup } from './clock/clock.ts';
export { ManualClock } from './clock/manual-clock.ts';
export { type Diagnostics, diagnostics, type Machine } from './host/host.ts';
export type { SourceName } from './host/reader.ts';
export * from './loop/index.ts';
export { requestTimerResolution, type TimerResolution } from './platform/timer-resolution.ts';
export * from './probe/index.ts';
export { openClock, type SourceClock } from './sources/open-clock.ts';
export { listSources, type SourceInfo } from './sources/source-info.ts';
export * from './stats/index.ts';
export { GameTime, ms, seconds } from './time/game-time.ts';
export { hz, type Period, Rate } from './time/rate.ts';
export * from './timers/index.ts';
export type { MissedPolicy, Tick, TickerOptions } from './wait/beat-schedule.ts';
export { every, type Ticker } from './wait/every.ts';
export type { WaitOptions } from './wait/sleep.ts';
export { sleep, sleepUntil } from './wait/sleep.ts';
export { ticks } from './wait/ticks.ts';
