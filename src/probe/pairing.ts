import type { Rig } from './rig.ts';
import type { StepTally } from './step-tally.ts';

/** A reading, and when it was taken on the reference clock. */
export interface Pairing {
  readonly atNs: number;
  readonly valueNs: number;
  /** The time between the reads of the reference on either side. `atNs` is its middle. */
  readonly windowNs: number;
}

/** One of these is nearly sure to be neither cold nor interrupted. */
const ATTEMPTS = 5;

export function takePairing(tally: StepTally, rig: Rig): Pairing {
  let best = attempt(tally, rig);
  for (let tried = 1; tried < ATTEMPTS; tried++) {
    const pairing = attempt(tally, rig);
    if (pairing.windowNs < best.windowNs) best = pairing;
  }
  return best;
}

function attempt(tally: StepTally, rig: Rig): Pairing {
  const beforeNs = rig.nowNs();
  const valueNs = tally.readNs();
  const windowNs = rig.nowNs() - beforeNs;
  return { atNs: beforeNs + windowNs / 2, valueNs, windowNs };
}
