import { GameLoop, hz, nowMs, seconds, sleep } from 'tickwright';
import { median } from '../figures.ts';

export interface PageFigures {
  readonly stepNs: number;
  readonly performanceStepNs: number;
  readonly hiddenHz: number;
  readonly hiddenIntervalHz: number;
}

function stepNs(read: () => number): number {
  const stepsNs = [];
  for (let latest = read(); stepsNs.length < 5000; ) {
    const reading = read();
    if (reading !== latest) stepsNs.push((reading - latest) * 1e6);
    latest = reading;
  }
  return median(stepsNs);
}

async function measure(): Promise<PageFigures> {
  await sleep(seconds(2));
  if (!document.hidden) throw new Error('the window is not hidden');
  const steps = { stepNs: stepNs(nowMs), performanceStepNs: stepNs(() => performance.now()) };
  let intervals = 0;
  setInterval(() => intervals++, 1000 / 120);
  const loop = new GameLoop({ screen: null, fixedStep: hz(120) });
  loop.start();
  await sleep(seconds(15));
  return { ...steps, hiddenHz: loop.stats.averageFps, hiddenIntervalHz: intervals / 15 };
}

Object.assign(globalThis, { measure });
