import type { WakeHost } from './host.ts';
import { Margin, type MarginLimits } from './margin.ts';

/** A processor that idles longer than this is put to deep sleep, and is slow to come back. */
const LONGEST_NAP_MS = 0.15;
/** A shorter nap costs as much CPU as spinning for it. */
const SHORTEST_NAP_MS = 0.02;
/**
 * A spin in script makes garbage. Much of it brings a collection just before the deadline; with
 * none, more callbacks meet a page fault, probably because V8 hands its young pages back.
 */
const LONGEST_SCRIPT_SPIN_MS = 0.15;
/** Left for the caller to spend reading the clock, so that its code is warm at the deadline. */
const WARM_UP_MS = 0.015;
/** A clock that needs more reads than this to move on is coarse or frozen: spinning is no use. */
export const MOST_IDLE_READS: number = 5000;

/** Covers the time between a wake-up and its deadline on the calling thread: naps, then a spin. */
export class LastStretch {
  readonly #host: WakeHost;
  readonly #spin: Margin;

  constructor(host: WakeHost, spinLimits: MarginLimits) {
    this.#host = host;
    this.#spin = new Margin(spinLimits);
  }

  /** Returns just before the deadline, which is near, or sooner if the clock does not move. */
  approach(deadlineMs: number): void {
    const { nowMs, block, spin } = this.#host;
    const warmUpMs = deadlineMs - WARM_UP_MS;
    const timeMs = block === undefined ? nowMs() : this.#nap(block, nowMs(), warmUpMs);
    const nativeMs = warmUpMs - LONGEST_SCRIPT_SPIN_MS - timeMs;
    if (nativeMs > 0) spin?.(nativeMs);
    this.#spinInScript(timeMs, warmUpMs);
  }

  #spinInScript(fromMs: number, untilMs: number): void {
    for (let timeMs = fromMs, idleReads = 0; timeMs < untilMs && idleReads < MOST_IDLE_READS; ) {
      const readMs = this.#host.nowMs();
      idleReads = readMs === timeMs ? idleReads + 1 : 0;
      timeMs = readMs;
    }
  }

  #nap(block: (delayMs: number) => void, fromMs: number, deadlineMs: number): number {
    let timeMs = fromMs;
    let overshootMs = 0;
    for (;;) {
      const napMs = Math.min(deadlineMs - timeMs - this.#spin.ms, LONGEST_NAP_MS);
      if (napMs < SHORTEST_NAP_MS) break;
      block(napMs);
      const wokeMs = this.#host.nowMs();
      if (wokeMs === timeMs) break;
      overshootMs = wokeMs - timeMs - napMs;
      timeMs = wokeMs;
    }
    // Also without a nap, so that a margin too wide for naps can shrink again.
    this.#spin.observe(overshootMs);
    return timeMs;
  }
}
