import { quantile, share, sum } from './sample.ts';

/** The frames in a `FrameStats` history. With none, every figure is 0. */
export interface FrameSummary {
  /** How many frames the figures cover. */
  readonly frames: number;
  /** The mean frame time. */
  readonly meanMs: number;
  /** The median frame time. */
  readonly p50Ms: number;
  /** The frame time that 99% of the frames stay within. */
  readonly p99Ms: number;
  /** The longest frame. */
  readonly maxMs: number;
  /** Work over time: 0.25 means that a quarter of the frame time was spent working. */
  readonly load: number;
  /** Frames that took more than twice the median. */
  readonly stutters: number;
  /** The "1% low" as an average: the frame rate of the slowest 1% of the frames together. */
  readonly slowest1PercentAverageFps: number;
  /** The "0.1% low" as an average: the frame rate of the slowest 0.1% of the frames together. */
  readonly slowest01PercentAverageFps: number;
  /** The "1% low" as a percentile: the frame rate at the 99th percentile of frame time. */
  readonly p99Fps: number;
  /** The "0.1% low" as a percentile: the frame rate at the 99.9th percentile of frame time. */
  readonly p999Fps: number;
}

const STUTTER_FACTOR = 2;

export function framesPerSecond(deltasNs: Float64Array): number {
  return share(deltasNs.length * 1e9, sum(deltasNs));
}

/** Sorts `deltasNs` in place. */
export function summarize(deltasNs: Float64Array, workNs: number): FrameSummary {
  const sorted = deltasNs.sort();
  const frames = sorted.length;
  const totalNs = sum(sorted);
  const medianNs = quantile(sorted, 500);
  const slowestFps = (oneIn: number): number =>
    framesPerSecond(sorted.subarray(frames - Math.ceil(frames / oneIn)));
  return {
    frames,
    meanMs: share(totalNs, frames * 1e6),
    p50Ms: medianNs / 1e6,
    p99Ms: quantile(sorted, 990) / 1e6,
    maxMs: quantile(sorted, 1000) / 1e6,
    load: share(workNs, totalNs),
    stutters: sorted.filter((deltaNs) => deltaNs > medianNs * STUTTER_FACTOR).length,
    slowest1PercentAverageFps: slowestFps(100),
    slowest01PercentAverageFps: slowestFps(1000),
    p99Fps: share(1e9, quantile(sorted, 990)),
    p999Fps: share(1e9, quantile(sorted, 999)),
  };
}
