import type { WakeHost } from './host.ts';
import { Margin, type MarginLimits } from './margin.ts';

/** A processor that idles longer than this is put to deep sleep, and is slow to come back. */
const LONGEST_NAP_MS = 0.15;
/** A shorter nap costs as much CPU as spinning for it. */
const SHORTEST_NAP_MS = 0.02;
/** A clock that shows one time for this many reads is coarse or frozen: spinning is no use. */
const MOST_IDLE_READS = 5000;

/** Covers the time between a wake-up and its deadline on the calling thread: naps, then a spin. */
export class LastStretch {
  readonly #host: WakeHost;
  readonly #spin: Margin;

  constructor(host: WakeHost, spinLimits: MarginLimits) {
    this.#host = host;
    this.#spin = new Margin(spinLimits);
  }

  /** Returns at `deadlineMs`, or before it if the clock does not move. */
  holdUntil(deadlineMs: number): void {
    const { nowMs, block, relax } = this.#host;
    let timeMs = nowMs();
    if (block !== undefined) timeMs = this.#nap(block, timeMs, deadlineMs);
    for (let idleReads = 0; timeMs < deadlineMs && idleReads < MOST_IDLE_READS; ) {
      relax?.();
      const readMs = nowMs();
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
