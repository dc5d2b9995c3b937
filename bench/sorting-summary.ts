// The summary as version 0.1.0 made it, with a full sort: the yardstick for speed and for results.

import type { FrameSummary } from '../src/stats/frame-summary.ts';
import { quantile, share } from '../src/stats/sample.ts';

function total(values: Float64Array): number {
  return values.reduce((sum, value) => sum + value, 0);
}

function column(cells: Float64Array, first: number): Float64Array {
  const values = new Float64Array(cells.length / 2);
  for (let row = 0; row < values.length; row++) {
    values[row] = cells[(cells.length + first + row * 2) % cells.length] as number;
  }
  return values;
}

/** `cells` has each frame's delta and then its work, as the history does. */
export function summarizeBySorting(cells: Float64Array): Omit<FrameSummary, 'hitches'> {
  const sorted = column(cells, 0).sort();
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
    load: share(total(column(cells, 1)), totalNs),
    stutters: sorted.filter((deltaNs) => deltaNs > medianNs * 2).length,
    slowest1PercentAverageFps: slowestFps(100),
    slowest01PercentAverageFps: slowestFps(1000),
    p99Fps: share(1e9, quantile(sorted, 990)),
    p999Fps: share(1e9, quantile(sorted, 999)),
  };
}
