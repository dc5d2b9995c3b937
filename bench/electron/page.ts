import { every, hz, nowMs } from 'tickwright';
import { median } from '../figures.ts';

const RATE = 120;
const PERIOD_MS = 1000 / RATE;

/** Each starts ticking, and returns the way to stop. */
const METHODS = {
  every(onTick: () => void): () => void {
    const ticker = every(hz(RATE), onTick);
    return (): void => ticker.stop();
  },
  setTimeout(onTick: () => void): () => void {
    let dueMs = nowMs();
    let handle: ReturnType<typeof setTimeout>;
    const aim = (): void => {
      while (dueMs <= nowMs() + 1) dueMs += PERIOD_MS;
      handle = setTimeout(wake, Math.round(dueMs - nowMs()));
    };
    const wake = (): void => {
      onTick();
      aim();
    };
    aim();
    return (): void => clearTimeout(handle);
  },
};

export type PageMethod = keyof typeof METHODS;

/** Ticks for at least `seconds`, and gives the time from each tick to the next. */
function intervalsMs(method: PageMethod, seconds: number): Promise<number[]> {
  if (!document.hidden) throw new Error('the window is not hidden');
  const timesMs: number[] = [];
  return new Promise((resolve) => {
    const stop = METHODS[method](() => {
      const timeMs = nowMs();
      timesMs.push(timeMs);
      if (timeMs - (timesMs[0] as number) < seconds * 1000) return;
      queueMicrotask(stop);
      resolve(timesMs.slice(1).map((later, index) => later - (timesMs[index] as number)));
    });
  });
}

function stepNs(): number {
  const stepsNs = [];
  for (let latest = nowMs(); stepsNs.length < 2000; ) {
    const reading = nowMs();
    if (reading !== latest) stepsNs.push((reading - latest) * 1e6);
    latest = reading;
  }
  return median(stepsNs);
}

Object.assign(globalThis, { intervalsMs, stepNs });
