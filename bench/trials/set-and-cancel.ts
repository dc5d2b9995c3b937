import { setImmediate } from 'node:timers/promises';
import { now, seconds, systemClock } from 'tickwright';
import { interleave } from '../figures.ts';
import { finishTrial } from '../inside-trial.ts';

const TURNS = 2000;

function nothing(): void {}

const CONTENDERS = {
  setTimeout: (): void => clearTimeout(setTimeout(nothing, 1000)),
  wakeAt: (): void => systemClock.wakeAt(now().add(seconds(1)), nothing).cancel(),
};

async function costNs(name: keyof typeof CONTENDERS): Promise<number> {
  const startMs = performance.now();
  for (let turn = 0; turn < TURNS; turn++) {
    CONTENDERS[name]();
    await setImmediate();
  }
  return ((performance.now() - startMs) * 1e6) / TURNS;
}

void interleave(['setTimeout', 'wakeAt'], 15, costNs).then(finishTrial);
