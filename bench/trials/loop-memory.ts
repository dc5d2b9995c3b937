import { setTimeout } from 'node:timers/promises';
import { GameLoop, ms } from 'tickwright';
import { finishTrial } from '../inside-trial.ts';

export type LoopMemory = Record<'KB at the start' | 'KB when full' | 'KB 10 s later', number>;

const COUNT = 1000;
const HISTORY_FRAMES = 10_000;

function fixedUpdate(): void {}

function usedKb(): number {
  // Twice, because array buffers are swept after the collection that finds them dead.
  globalThis.gc?.();
  globalThis.gc?.();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return (heapUsed + arrayBuffers) / 1000 / COUNT;
}

async function measure(): Promise<LoopMemory> {
  const baseKb = usedKb();
  const loops = Array.from({ length: COUNT }, () => new GameLoop({ fixedUpdate }));
  for (const [index, loop] of loops.entries())
    globalThis.setTimeout(() => loop.start(), index % 17);
  await setTimeout(1000);
  const startKb = usedKb() - baseKb;

  // Filling the histories in real time would take three minutes.
  for (const { stats } of loops) {
    for (let frame = 0; frame < HISTORY_FRAMES; frame++) stats.add(ms(16));
  }
  await setTimeout(2000);
  const fullKb = usedKb() - baseKb;
  await setTimeout(10_000);
  return {
    'KB at the start': startKb,
    'KB when full': fullKb,
    'KB 10 s later': usedKb() - baseKb,
  };
}

void measure().then(finishTrial);
