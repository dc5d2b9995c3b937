import type { Pairing } from './pairing.ts';
import { type Rig, SLICE_NS } from './rig.ts';
import type { StepTally } from './step-tally.ts';

export type Point = Pick<Pairing, 'atNs' | 'valueNs'>;

const STAIRS = 6;
/** How long to keep trying for a run of steps with none missed, on a busy machine. */
const PATIENCE_NS = 150e6;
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
  const points: Point[] = [];
  const untilNs = rig.nowNs() + PATIENCE_NS;
  let run: Point[];
  do {
    recordSlice(points, tally, rig);
    await rig.rest(0);
    run = quickestRun(points);
  } while (!isWhole(run, stepNs) && rig.nowNs() < untilNs);
  return run;
}

function recordSlice(points: Point[], tally: StepTally, rig: Rig): void {
  const untilNs = rig.nowNs() + SLICE_NS;
  for (let atNs = 0; atNs < untilNs; ) {
    const valueNs = tally.readNs();
    atNs = rig.nowNs();
    if (valueNs !== points.at(-1)?.valueNs) points.push({ atNs, valueNs });
  }
}

function quickestRun(points: readonly Point[]): Point[] {
  const lengthNs = (start: number): number =>
    (points[start + STAIRS] as Point).atNs - (points[start] as Point).atNs;
  // The first point is not at a step.
  let best = points.length > 1 ? 1 : 0;
  for (let start = best; start + STAIRS < points.length; start++) {
    if (lengthNs(start) < lengthNs(best)) best = start;
  }
  return points.slice(best, best + STAIRS + 1);
}

/** A fine clock has steps missed in any run, but one slice holds many runs to choose from. */
function isWhole(run: readonly Point[], stepNs: number): boolean {
  if (run.length <= STAIRS) return false;
  const riseNs = (run[STAIRS] as Point).valueNs - (run[0] as Point).valueNs;
  return riseNs < Math.max(stepNs * (STAIRS + 0.5), SLICE_NS);
}
