import { setTimeout } from 'node:timers/promises';
import NanoTimer from 'nanotimer';
import { setGameLoop } from 'node-gameloop';
import { every, hz } from 'tickwright';
import { finishTrial, trialTask, type Usage, usageOver } from '../inside-trial.ts';

export type Method = keyof typeof METHODS;

export interface Pacing extends Usage {
  /** How far each interval was from the period. */
  readonly errorsUs: number[];
}

const { method, rate, seconds } = trialTask<{ method: Method; rate: number; seconds: number }>();
const WARM_UP_SECONDS = 3;
const periodMs = 1000 / rate;
const timesMs = new Float64Array(rate * (seconds + WARM_UP_SECONDS) * 2);
const clock = performance;
let count = 0;

function onTick(): void {
  timesMs[count++] = clock.now();
}

const METHODS = {
  setInterval: (): unknown => setInterval(onTick, periodMs),
  nanotimer: (): unknown =>
    new NanoTimer().setInterval(onTick, '', `${Math.round(periodMs * 1e6)}n`),
  'node-gameloop': (): unknown => setGameLoop(onTick, periodMs),
  eco: (): unknown => every(hz(rate), onTick, { precision: 'eco' }),
  balanced: (): unknown => every(hz(rate), onTick),
  exact: (): unknown => every(hz(rate), onTick, { precision: 'exact' }),
  'no addon': (): unknown => every(hz(rate), onTick),
};

async function measure(): Promise<Pacing> {
  METHODS[method]();
  // Code that runs once a beat takes this long to be compiled.
  await setTimeout(WARM_UP_SECONDS * 1000);
  count = 0;
  const usage = await usageOver(seconds);
  const errorsUs = Array.from(
    timesMs.subarray(1, count),
    (timeMs, previous) => Math.abs(timeMs - (timesMs[previous] as number) - periodMs) * 1000,
  );
  return { ...usage, errorsUs };
}

void measure().then(finishTrial);
