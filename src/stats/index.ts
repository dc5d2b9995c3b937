export type { ChromeTrace, TraceEvent } from './chrome-trace.ts';
export { FrameStats, type FrameStatsOptions } from './frame-stats.ts';
export { compareFrameRates, type FrameRateChange, type FrameSummary } from './frame-summary.ts';
export {
  Profiler,
  type ProfilerOptions,
  type ProfilerSection,
  type SectionReport,
} from './profiler.ts';
