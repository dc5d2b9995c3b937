import { setTimeout } from 'node:timers/promises';
import { getHeapSpaceStatistics } from 'node:v8';
import { GameLoop, type GameLoopOptions } from 'tickwright';
import { finishTrial, trialTask, usageOver } from '../inside-trial.ts';

export interface LoopsTask {
  /** A server's loop only steps. A game's also updates and renders. */
  readonly method: 'setInterval' | 'server' | 'game';
}

export type Loops = Record<'Hz held' | 'CPU %' | 'ns a frame' | 'bytes a frame', number>;

const COUNT = 1000;
const PERIOD_MS = 1000 / 60;
const { method } = trialTask<LoopsTask>();
/** Arguments are kept, so that the compiler cannot spare the loop from making them. */
const latest: { argument?: unknown } = {};
let steps = 0;

function keep(argument?: unknown): void {
  latest.argument = argument;
}

function fixedUpdate(step?: unknown): void {
  keep(step);
  steps++;
}

function youngBytes(): number {
  return (
    getHeapSpaceStatistics().find((space) => space.space_name === 'new_space')?.space_used_size ?? 0
  );
}

/** The median over short spans. In the few that hold a collection, the heap shrinks instead. */
async function bytesPerFrame(): Promise<number> {
  const samples = [];
  for (let sample = 0; sample < 21; sample++) {
    const [bytes, frames] = [youngBytes(), steps];
    await setTimeout(PERIOD_MS);
    samples.push((youngBytes() - bytes) / (steps - frames));
  }
  const grown = samples.filter((bytes) => bytes > 0).sort((a, b) => a - b);
  return grown[grown.length >> 1] ?? Number.NaN;
}

async function measure(): Promise<Loops> {
  const options: GameLoopOptions =
    method === 'game' ? { fixedUpdate, update: keep, render: keep } : { fixedUpdate };
  const start = (): unknown =>
    method === 'setInterval' ? setInterval(fixedUpdate, PERIOD_MS) : new GameLoop(options).start();
  for (let member = 0; member < COUNT; member++) globalThis.setTimeout(start, member % 17);
  // The compiler goes on recompiling for the first few seconds.
  await setTimeout(5000);
  steps = 0;
  const { seconds, cpuPercent } = await usageOver(2);
  return {
    'Hz held': steps / COUNT / seconds,
    'CPU %': cpuPercent,
    'ns a frame': (cpuPercent * 1e7 * seconds) / steps,
    'bytes a frame': await bytesPerFrame(),
  };
}

void measure().then(finishTrial);
