import { nowMs } from 'tickwright';
import { finishTrial } from '../inside-trial.ts';

export interface Agreement {
  readonly readings: number;
  readonly worstUs: number;
}

// A reading is wrong by at least its distance from the two readings of the reference around it.
let readings = 0;
let worstMs = 0;
process.send?.({});
for (let after = 0; after < 10_000; readings++) {
  const before = performance.now();
  const reading = nowMs();
  after = performance.now();
  worstMs = Math.max(worstMs, before - reading, reading - after);
}
finishTrial({ readings, worstUs: worstMs * 1000 } satisfies Agreement);
