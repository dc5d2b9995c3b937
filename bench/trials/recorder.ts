import { GameLoop, hz, Profiler, Recorder } from 'tickwright';
import { finishTrial, race, trialTask } from '../inside-trial.ts';

export type Setup = 'no Recorder' | 'Recorder' | 'Profiler' | 'Profiler and Recorder';

export interface RecorderCosts {
  readonly frameNs: number[];
  /** Over a million frames, with the history full. */
  readonly bytesGained: number;
}

function nothing(): void {}

const { setup } = trialTask<{ setup: Setup }>();
const profiler = setup.startsWith('Profiler') ? new Profiler() : undefined;
const sections = ['input', 'physics', 'ai', 'draw'].flatMap(
  (name) => profiler?.section(name) ?? [],
);

function profiled(): void {
  for (const section of sections) {
    section.begin();
    section.end();
  }
  profiler?.frame();
}

// Capture mode gives each frame exactly one step, while the loop still reads the real clock.
const loop = new GameLoop({
  fixedStep: hz(60),
  captureStep: hz(60),
  fixedUpdate: nothing,
  update: nothing,
  render: profiler ? profiled : nothing,
});
if (setup === 'Recorder' || setup === 'Profiler and Recorder') new Recorder({ loop, profiler });

function runFrames(count: number): void {
  for (let frame = 0; frame < count; frame++) loop.frame();
}

/** In short turns, as a game runs, so that the collections get reported. */
async function bytesHeldAfter(frames: number): Promise<number> {
  for (let done = 0; done < frames; done += 10_000) {
    runFrames(10_000);
    await new Promise(setImmediate);
  }
  gc?.();
  gc?.();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

async function measure(): Promise<RecorderCosts> {
  await bytesHeldAfter(300_000);
  const before = await bytesHeldAfter(200_000);
  const bytesGained = (await bytesHeldAfter(1_000_000)) - before;
  return { frameNs: race({ runFrames }, 20_000, 20).runFrames ?? [], bytesGained };
}

void measure().then(finishTrial);
