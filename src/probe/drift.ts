import type { Pairing } from './pairing.ts';

export interface Drift {
  readonly ppm: number;
  readonly uncertaintyPpm: number;
  readonly wanderNs: number;
}

/**
 * Fits a line to two or more pairings. `stepsNs` is the step of the clock plus that of the
 * reference. The uncertainty is a bound and not a standard error: rounding to a step is not random,
 * so more readings need not average it away.
 */
export function fitDrift(pairings: readonly Pairing[], stepsNs: number): Drift {
  const sum = (term: (pairing: Pairing) => number): number =>
    pairings.reduce((total, pairing) => total + term(pairing), 0);
  const middleNs = sum(({ atNs }) => atNs) / pairings.length;
  const meanOffsetNs = sum(({ atNs, valueNs }) => valueNs - atNs) / pairings.length;
  const lever = ({ atNs }: Pairing): number => atNs - middleNs;
  const offset = ({ atNs, valueNs }: Pairing): number => valueNs - atNs - meanOffsetNs;
  // A coarse reference can put all of a very short probe at one moment.
  const spread = Math.max(
    sum((pairing) => lever(pairing) ** 2),
    1,
  );
  const slope = sum((pairing) => lever(pairing) * offset(pairing)) / spread;

  const misses = pairings.map((pairing) => ({
    missNs: offset(pairing) - slope * lever(pairing),
    slackNs: pairing.windowNs / 2,
  }));
  const highestNs = Math.max(...misses.map(({ missNs, slackNs }) => missNs - slackNs));
  const lowestNs = Math.min(...misses.map(({ missNs, slackNs }) => missNs + slackNs));
  const wanderNs = Math.max(highestNs - lowestNs, 0);

  const errorNs = ({ windowNs }: Pairing): number => (windowNs + Math.max(stepsNs, wanderNs)) / 2;
  const uncertainty = sum((pairing) => Math.abs(lever(pairing)) * errorNs(pairing)) / spread;
  return { ppm: slope * 1e6, uncertaintyPpm: uncertainty * 1e6, wanderNs };
}
