// The summary as version 0.1.0 made it, with a full sort: the yardstick for speed and for results.

import type { FrameSummary } from '../src/stats/frame-summary.ts';
import { quantile, share } from '../src/stats/sample.ts';

function total(values: Float64Array): number {
  return values.reduce((sum, value) => sum + value, 0);
}

export function summarizeBySorting(
  deltasNs: Float64Array,
  worksNs: Float64Array,
): Omit<FrameSummary, 'hitches'> {
  const sorted = deltasNs.slice().sort();
  const frames = sorted.length;
  const totalNs = total(sorted);
  const medianNs = quantile(sorted, 500);
  const slowestFps = (oneIn: number): number => {
    const slowest = sorted.subarray(frames - Math.ceil(frames / oneIn));
    return share(slowest.length * 1e9, total(slowest));
  };
  return {
    frames,
    meanMs: share(totalNs, frames * 1e6),
    p50Ms: medianNs / 1e6,
    p99Ms: quantile(sorted, 990) / 1e6,
    maxMs: quantile(sorted, 1000) / 1e6,
    load: share(total(worksNs), totalNs),
    stutters: sorted.filter((deltaNs) => deltaNs > medianNs * 2).length,
    slowest1PercentAverageFps: slowestFps(100),
    slowest01PercentAverageFps: slowestFps(1000),
    p99Fps: share(1e9, quantile(sorted, 990)),
    p999Fps: share(1e9, quantile(sorted, 999)),
  };
}
