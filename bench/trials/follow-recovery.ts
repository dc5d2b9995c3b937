import { jittery } from '../follow/networks.ts';
import { type Recovery, recoveryFrom, TROUBLES } from '../follow/troubles.ts';
import { finishTrial, trialTask } from '../inside-trial.ts';

const { seeds } = trialTask<{ seeds: number }>();
const results: Record<string, Recovery[]> = {};
for (const [name, trouble] of Object.entries(TROUBLES)) {
  results[name] = Array.from({ length: seeds }, (_, seed) =>
    recoveryFrom(trouble, jittery(40, 10), seed),
  );
}
finishTrial(results);
