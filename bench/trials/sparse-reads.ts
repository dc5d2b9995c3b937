import { setTimeout } from 'node:timers/promises';
import { now, nowMs } from 'tickwright';
import { finishTrial, trialTask } from '../inside-trial.ts';

export interface SparseTask {
  /** What the thread does between two reads. */
  readonly gap: 'asleep' | 'at work';
  /** As after a long run. A call that is made once a frame starts out interpreted, for minutes. */
  readonly optimised: boolean;
  readonly rounds: number;
}

const GAP_MS = 4;
const READS_IN_A_RUN = 5;
const WORLD_BYTES = 8 * 1024 * 1024;

const { gap, optimised, rounds } = trialTask<SparseTask>();
const clock = performance;
const stopwatch = process.hrtime.bigint;
const world = new Float64Array(WORLD_BYTES / 8);

const contenders: Record<string, () => unknown> = {
  nothing: (): number => 0,
  'nowMs()': (): number => nowMs(),
  'now()': (): unknown => now(),
  'performance.now()': (): number => clock.now(),
};

/** Runs through more memory than the processor's nearer caches hold, as a frame does. */
function work(): void {
  const endMs = Date.now() + GAP_MS;
  while (Date.now() < endMs) {
    for (let at = 0; at < world.length; at += 8) world[at] = (world[at] as number) + 1;
  }
}

/**
 * The stopwatch warms the OS's clock call, as the event loop does before any callback. It warms
 * nothing else on the way to either contender, and is itself warmed by its first call.
 */
function timeOnce(read: () => unknown): number {
  stopwatch();
  const start = stopwatch();
  read();
  return Number(stopwatch() - start);
}

function optimise(): void {
  const reads = Object.values(contenders);
  for (let round = 0; round < 100_000; round++) reads.forEach(timeOnce);
}

async function main(): Promise<void> {
  if (optimised) optimise();
  const spansNs: Record<string, number[]> = {};
  for (let round = 0; round < rounds; round++) {
    for (const [name, read] of Object.entries(contenders)) {
      spansNs[name] ??= [];
      // In runs, so that each is read after the same gap, and none warms the way for the next.
      for (let turn = 0; turn <= READS_IN_A_RUN; turn++) {
        if (gap === 'asleep') await setTimeout(GAP_MS);
        else work();
        const spanNs = timeOnce(read);
        if (turn > 0) spansNs[name].push(spanNs);
      }
    }
  }
  finishTrial(spansNs);
}

void main();
