// One direction's delays, and the lead that covers them. The worst slow spell among them is left
// out once it is over: one spell is no evidence about the line, but trouble that comes back is.

import { least } from './band-fit.ts';

/** A lead covers 99% of this many delays. */
const JUDGED_DELAYS = 256;
/** Over half an hour at the default interval, so that the delays from before a slow spell survive it. */
const KEPT_DELAYS = 2048;
/** The highest few show how long the tail is. */
const TAIL_DELAYS = 9;
/** The newest few show what is usual now. A spell is over when all but one of them are quick. */
const NEWEST_DELAYS = 5;
/** Fewer than these before a spell do not show how the line was. */
const DELAYS_TO_KNOW_A_LINE = 32;
/** A delay is slow if it is this far above what is usual. */
const SLOW_BY_MS = 10;
/** A delay is a stall, and no tail of the others, if it is this many times as far above the floor. */
const STALL_FACTOR = 4;
/** What is left of a slow spell is slewed away up to this size, which takes five seconds. */
const LARGEST_SLEW_BACK_MS = 250;

/** Some of the delays. Copying them would double the cost of a lead. */
type Range = [start: number, end: number];

export class Lead {
  leadMs: number = 0;
  /** A clock that leads by this much more should snap back. Finite only just after a slow spell. */
  snapAboveMs: number = Infinity;
  /** Oldest first. */
  readonly #delays: number[] = [];

  add(delayMs: number): void {
    if (this.#delays.push(delayMs) > KEPT_DELAYS) this.#delays.shift();
  }

  takeBack(): void {
    this.#delays.pop();
  }

  /** Works out the lead: about the 99th percentile of the delays, plus `marginMs`. */
  update(marginMs: number): void {
    const delays = this.#delays;
    if (delays.length === 0) return;
    const newest = delays.slice(-NEWEST_DELAYS);
    const floorMs = least(newest);
    const usualMs = highestOf(newest, [[0, newest.length]])[1] ?? floorMs;
    const [start, end] = worstSpell(delays, usualMs + SLOW_BY_MS);
    const spell = delays.slice(start, end);
    const { length } = delays;
    const judgedFrom = Math.max(length - JUDGED_DELAYS, 0);
    const before: Range = [Math.max(judgedFrom - spell.length, 0), start];

    const withMs = highDelayMs(delays, [[judgedFrom, length]], floorMs);
    const withoutMs =
      spell.length === 0 ? withMs : highDelayMs(delays, [before, [end, length]], floorMs);
    const uncovered = spell.filter((delay) => delay > withoutMs).length;
    const stalled = spell.some((delay) => delay - floorMs > STALL_FACTOR * (withMs - floorMs));
    // A single high delay is most often the line's own tail, which the lead has to allow for.
    const highMs = uncovered > 1 || stalled ? withoutMs : withMs;
    this.leadMs = Math.max(highMs, 0) + marginMs;
    const justEnded =
      uncovered > spell.length / 2 &&
      length - end <= 2 * NEWEST_DELAYS &&
      (start < DELAYS_TO_KNOW_A_LINE
        ? length === KEPT_DELAYS
        : usualMs <= highDelayMs(delays, [before], -Infinity));
    // On a line that is always bad the lead wanders, but by less than the jitter.
    this.snapAboveMs = justEnded ? Math.max(LARGEST_SLEW_BACK_MS, highMs - floorMs) : Infinity;
  }
}

/** The range of slow delays around the highest. It may be empty, and never has the newest few. */
function worstSpell(delays: readonly number[], slowMs: number): Range {
  const last = delays.length - NEWEST_DELAYS;
  if (last < NEWEST_DELAYS) return [0, 0];
  let peak = last;
  for (let index = Math.max(delays.length - JUDGED_DELAYS, 0); index < last; index++) {
    if ((delays[index] as number) > (delays[peak] as number)) peak = index;
  }
  if ((delays[peak] as number) <= slowMs) return [0, 0];
  const edge = (step: number): number => {
    let slow = peak;
    // A quick delay counts for two slow ones, so a spell goes on while two thirds are slow.
    let calm = 0;
    for (let index = peak; index >= 0 && index <= last && calm < NEWEST_DELAYS; index += step) {
      const isSlow = (delays[index] as number) > slowMs;
      calm = isSlow ? Math.max(calm - 0.5, 0) : calm + 1;
      if (isSlow) slow = index;
    }
    return slow;
  };
  return [edge(-1), edge(1) + 1];
}

/** About the 99th percentile. The fewer the delays, the more of an exponential tail is added. */
function highDelayMs(delays: readonly number[], ranges: readonly Range[], floorMs: number): number {
  const highest = highestOf(delays, ranges);
  const [firstMs = 0, secondMs = firstMs] = highest;
  const tailMs = (secondMs - (highest.at(-1) as number)) / 2;
  // Delays from before the floor rose say nothing of the tail above it.
  let count = 0;
  for (const [start, end] of ranges) {
    for (let at = start; at < end; at++) count += +((delays[at] as number) >= floorMs - SLOW_BY_MS);
  }
  return secondMs + tailMs * Math.log((1.7 * JUDGED_DELAYS) / count);
}

/** The highest few, in falling order. This is far cheaper than sorting all. */
function highestOf(delays: readonly number[], ranges: readonly Range[]): number[] {
  const highest: number[] = [];
  for (const [start, end] of ranges) {
    for (let at = start; at < end; at++) {
      const delay = delays[at] as number;
      let index = Math.min(highest.length, TAIL_DELAYS - 1);
      if (highest.length === TAIL_DELAYS && delay <= (highest[index] as number)) continue;
      for (; index > 0 && (highest[index - 1] as number) < delay; index--) {
        highest[index] = highest[index - 1] as number;
      }
      highest[index] = delay;
    }
  }
  return highest;
}
