// How far `ahead` and `behind` keep from the source's time. Each direction's delays are measured
// against the estimate, so an error of the estimate on a lopsided path cancels out.

import { type Band, downDelayMs, least, type Sample, upDelayMs } from './band-fit.ts';

/** Delays are judged on the newest samples. The second highest of these covers over 99%. */
const DELAY_SAMPLES = 256;
/** The highest few show how long the tail is. */
const TAIL_SAMPLES = 9;
/** For the jitter of timers and event loops, which pings on a quiet line seldom show. */
const MARGIN_MS = 1;
/** The most that one slow trip alone can add to a lead. */
const LARGEST_SPIKE_MS = 250;

export function leadsMs(
  routes: readonly (readonly Sample[])[],
  { localMs, offsetMs, drift }: Band,
  stepMs: number,
): [upMs: number, downMs: number] {
  const recent = recentFlowing(routes);
  const zeroMs = offsetMs - drift * localMs;
  const leadMs = (delayOf: (sample: Sample) => number): number =>
    Math.max(highDelayMs(recent.map((route) => route.map(delayOf))), 0) + MARGIN_MS + stepMs;
  return [
    leadMs((sample) => upDelayMs(sample, drift) - zeroMs),
    leadMs((sample) => downDelayMs(sample, drift) + zeroMs),
  ];
}

/** The newest samples that were not held up, by route, newest route first. There is at least one. */
function recentFlowing(routes: readonly (readonly Sample[])[]): Sample[][] {
  const recent: Sample[][] = [];
  let room = DELAY_SAMPLES;
  for (const route of [...routes].reverse()) {
    const flowing = route
      .slice(Math.max(route.length - room, 0))
      .filter((sample, at, all) => !bunched(all[at - 1], sample) && !bunched(sample, all[at + 1]));
    if (flowing.length > 0) recent.push(flowing);
    room -= flowing.length;
  }
  return recent.length > 0 ? recent : [(routes.at(-1) as Sample[]).slice(-1)];
}

/** Sent apart and back together: held up by a lost packet on TCP, or by a blocked thread. */
function bunched(first: Sample | undefined, second: Sample | undefined): boolean {
  if (first === undefined || second === undefined) return false;
  return Math.abs(second.receivedMs - first.receivedMs) < (second.sentMs - first.sentMs) / 10;
}

/** About the 99th percentile. The fewer the samples, the more of an exponential tail is added. */
function highDelayMs(routes: readonly number[][]): number {
  const floorMs = least(routes[0] as number[]);
  const highest: number[] = [];
  let count = 0;
  for (const delays of routes) {
    // A new route shows its floor long before its tail, so older jitter is laid on that floor.
    const liftMs = Math.max(floorMs - least(delays), 0);
    count += delays.length;
    for (const delay of delays) keepHighest(highest, delay + liftMs);
  }
  const [firstMs = 0, secondMs = firstMs] = highest;
  const tailMs = (secondMs - (highest.at(-1) as number)) / 2;
  const highMs = secondMs + tailMs * Math.log((1.3 * DELAY_SAMPLES) / count);
  // Among many samples the highest is a freak. Among few, it may be the only sign of spikes.
  if (count > DELAY_SAMPLES / 2) return highMs;
  return Math.max(highMs, Math.min(firstMs, secondMs + LARGEST_SPIKE_MS));
}

/** Keeps `highest` in falling order, which is far cheaper than sorting all. */
function keepHighest(highest: number[], value: number): void {
  if (highest.length === TAIL_SAMPLES) {
    if (value <= (highest[TAIL_SAMPLES - 1] as number)) return;
    highest.pop();
  }
  let index = highest.length;
  for (; index > 0 && (highest[index - 1] as number) < value; index--) {
    highest[index] = highest[index - 1] as number;
  }
  highest[index] = value;
}
