import { setTimeout } from 'node:timers/promises';
import NanoTimer from 'nanotimer';
import { setGameLoop } from 'node-gameloop';
import type { PriorityLevel } from 'tickwright';
import {
  countAllocations,
  finishTrial,
  libraryOf,
  trialTask,
  type Usage,
  usageOver,
} from '../inside-trial.ts';

export type Method = keyof typeof METHODS;

export interface Pacing extends Usage {
  /** How far each interval was from the period. */
  readonly errorsUs: number[];
  readonly allocatedBytes: number;
}

export interface PacingTask {
  readonly method: Method;
  readonly rate: number;
  readonly seconds: number;
  /** What each tick spends computing. */
  readonly workMs: number;
  /** Code that runs once a beat takes a second or two to be compiled. */
  readonly warmUpSeconds: number;
  readonly release: string | undefined;
}

const { method, rate, seconds, workMs, warmUpSeconds, release } = trialTask<PacingTask>();
const { every, GameLoop, hz, requestPriority } = libraryOf(release);
const periodMs = 1000 / rate;
const timesMs = new Float64Array(Math.ceil(rate * (seconds + warmUpSeconds) * 2));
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

function everyAt(level: PriorityLevel): void {
  const { granted, reason } = requestPriority(level);
  if (!granted) throw new Error(`the benchmark needs the priority '${level}': ${reason}`);
  every(hz(rate), onTick);
}

function nothing(): void {}

const eco = (): unknown => every(hz(rate), onTick, { precision: 'eco' });
const balanced = (): unknown => every(hz(rate), onTick);
const loop = (): void =>
  new GameLoop({ fixedStep: hz(rate), fixedUpdate: onTick, render: nothing }).start();

const METHODS = {
  setInterval: (): unknown => setInterval(onTick, periodMs),
  're-aimed setTimeout': reaimTimeout,
  nanotimer: (): unknown =>
    new NanoTimer().setInterval(onTick, '', `${Math.round(periodMs * 1e6)}n`),
  'node-gameloop': (): unknown => setGameLoop(onTick, periodMs),
  eco,
  balanced,
  exact: (): unknown => every(hz(rate), onTick, { precision: 'exact' }),
  loop,
  responsive: (): void => everyAt('responsive'),
  realtime: (): void => everyAt('realtime'),
  'no addon': balanced,
  'released eco': eco,
  'released balanced': balanced,
  'released loop': loop,
};

async function measure(): Promise<Pacing> {
  METHODS[method]();
  await setTimeout(warmUpSeconds * 1000);
  count = 0;
  const allocated = countAllocations();
  const usage = await usageOver(seconds);
  const allocatedBytes = allocated();
  const errorsUs = Array.from(
    timesMs.subarray(1, count),
    (timeMs, previous) => Math.abs(timeMs - (timesMs[previous] as number) - periodMs) * 1000,
  );
  return { ...usage, errorsUs, allocatedBytes };
}

void measure().then(finishTrial);
