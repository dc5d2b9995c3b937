import type { Pairing } from './pairing.ts';
import { type Rig, SLICE_NS } from './rig.ts';
import type { StepTally } from './step-tally.ts';

export type Point = Pick<Pairing, 'atNs' | 'valueNs'>;

const STAIRS = 8;
/** A longer step shows well enough in the pairings, and would take long to trace. */
const LONGEST_TRACED_STEP_NS = 20e6;

/** The moments at which a clock took each of a few steps in a row. */
export async function traceStaircase(
  tally: StepTally,
  pairings: readonly Pairing[],
  rig: Rig,
): Promise<Point[]> {
  const { stepNs } = tally;
  if (stepNs === null || stepNs > LONGEST_TRACED_STEP_NS) {
    const last = pairings.length - 1;
    const moved = ({ valueNs }: Pairing, index: number): boolean =>
      index === last || valueNs !== pairings[index - 1]?.valueNs;
    return pairings.filter(moved).slice(0, STAIRS + 1);
  }
  // For at least a slice, so that a fine clock offers many runs to choose an uninterrupted one from.
  const points = await recordSteps(tally, Math.max(stepNs * (STAIRS + 1.5), SLICE_NS), rig);
  const lengthNs = (start: number): number =>
    (points[start + STAIRS] as Point).atNs - (points[start] as Point).atNs;
  // The first point is not at a step.
  let best = points.length > STAIRS + 1 ? 1 : 0;
  for (let start = best; start + STAIRS < points.length; start++) {
    if (lengthNs(start) < lengthNs(best)) best = start;
  }
  return points.slice(best, best + STAIRS + 1);
}

async function recordSteps(tally: StepTally, spanNs: number, rig: Rig): Promise<Point[]> {
  const points: Point[] = [];
  let atNs = rig.nowNs();
  const untilNs = atNs + spanNs;
  while (atNs < untilNs) {
    const sliceEndNs = Math.min(atNs + SLICE_NS, untilNs);
    while (atNs < sliceEndNs) {
      const valueNs = tally.readNs();
      atNs = rig.nowNs();
      if (valueNs !== points.at(-1)?.valueNs) points.push({ atNs, valueNs });
    }
    await rig.rest(0);
  }
  return points;
}
