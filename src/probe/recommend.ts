import type { SourceName } from '../host/reader.ts';
import type { ProbeResult } from './report.ts';

/** No game gains from a finer step than this. */
const FINE_ENOUGH_NS = 1000;
/** Measurements that are closer than this ratio swap places from run to run. */
const TIE_RATIO = 1.5;

/** Of the sound, monotonic sources with the finest step, the cheapest; near ties go to `usual`. */
export function recommend(results: readonly ProbeResult[], usual: SourceName): SourceName | null {
  const sound = results.filter(
    ({ verdict, wallClock }) => !wallClock && (verdict === 'good' || verdict === 'coarse'),
  );
  // What the bare counter does over a suspend, no probe can tell.
  const promised = sound.filter(({ verdict, counter }) => verdict === 'good' && counter === null);
  const finest = nearLeast(promised.length > 0 ? promised : sound, (result) =>
    result.resolutionLimitedByReads
      ? FINE_ENOUGH_NS
      : Math.max(result.resolutionNs ?? 0, FINE_ENOUGH_NS),
  );
  const cheapest = nearLeast(finest, ({ readCostNs }) => readCostNs);
  const choice = cheapest.find(({ name }) => name === usual) ?? cheapest[0];
  return (choice?.name as SourceName | undefined) ?? null;
}

/** Least first. */
function nearLeast(
  results: readonly ProbeResult[],
  figure: (result: ProbeResult) => number,
): ProbeResult[] {
  const least = Math.min(...results.map(figure));
  return results
    .filter((result) => figure(result) <= least * TIE_RATIO)
    .sort((a, b) => figure(a) - figure(b));
}
