import { setTimeout } from 'node:timers/promises';
import NanoTimer from 'nanotimer';
import { setGameLoop } from 'node-gameloop';
import { every, hz, requestPriority } from 'tickwright';
import { finishTrial, trialTask, type Usage, usageOver } from '../inside-trial.ts';

export type Method = keyof typeof METHODS;

export interface Pacing extends Usage {
  /** How far each interval was from the period. */
  readonly errorsUs: number[];
}

export interface PacingTask {
  readonly method: Method;
  readonly rate: number;
  readonly seconds: number;
  /** What each tick spends computing. */
  readonly workMs: number;
}

const { method, rate, seconds, workMs } = trialTask<PacingTask>();
const WARM_UP_SECONDS = 1.5;
const periodMs = 1000 / rate;
const timesMs = new Float64Array(Math.ceil(rate * (seconds + WARM_UP_SECONDS) * 2));
const clock = performance;
let count = 0;

function onTick(): void {
  const timeMs = clock.now();
  timesMs[count++] = timeMs;
  if (workMs > 0) while (clock.now() < timeMs + workMs);
}

/** What a careful author writes by hand: a timeout that is aimed anew at each beat. */
function reaimTimeout(): void {
  let dueMs = clock.now();
  const aim = (): void => {
    const timeMs = clock.now();
    do dueMs += periodMs;
    while (dueMs <= timeMs);
    globalThis.setTimeout(wake, Math.round(dueMs - timeMs));
  };
  const wake = (): void => {
    onTick();
    aim();
  };
  aim();
}

function everyInRealTime(): void {
  const { granted, reason } = requestPriority('realtime');
  if (!granted) throw new Error(`the benchmark needs real-time priority: ${reason}`);
  every(hz(rate), onTick);
}

const METHODS = {
  setInterval: (): unknown => setInterval(onTick, periodMs),
  're-aimed setTimeout': reaimTimeout,
  nanotimer: (): unknown =>
    new NanoTimer().setInterval(onTick, '', `${Math.round(periodMs * 1e6)}n`),
  'node-gameloop': (): unknown => setGameLoop(onTick, periodMs),
  eco: (): unknown => every(hz(rate), onTick, { precision: 'eco' }),
  balanced: (): unknown => every(hz(rate), onTick),
  exact: (): unknown => every(hz(rate), onTick, { precision: 'exact' }),
  realtime: everyInRealTime,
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
