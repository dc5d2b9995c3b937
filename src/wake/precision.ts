import type { Precision } from '../clock/clock.ts';
import type { WakeHost } from '../host/host.ts';

export interface MarginLimits {
  readonly floorMs: number;
  readonly initialMs: number;
  readonly ceilingMs: number;
  /** The share of wake-ups that may come later than the margin. */
  readonly missShare: number;
}

/** A late wake-up raises the margin by this much however late it was, so one stall costs little. */
const GROWTH = 1.2;

/** How early to ask for a wake-up: follows a high quantile of the delays seen. */
export class Margin {
  ms: number;
  readonly #limits: MarginLimits;
  readonly #decay: number;

  constructor(limits: MarginLimits) {
    this.ms = limits.initialMs;
    this.#limits = limits;
    // Growth and decay cancel out when just that share of the wake-ups is late.
    this.#decay = GROWTH ** (-limits.missShare / (1 - limits.missShare));
  }

  observe(delayMs: number): void {
    const { floorMs, ceilingMs } = this.#limits;
    const moved = this.ms * (delayMs > this.ms ? GROWTH : this.#decay);
    this.ms = Math.min(Math.max(moved, floorMs), ceilingMs);
  }
}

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

/** What one precision level may spend. */
export interface Allowance {
  /** The share of the thread's time that it may hold the event loop for. */
  readonly share: number;
  /** How early the alarm is set. The ceiling is also the longest hold. */
  readonly lead: MarginLimits;
  /** How much of a hold is spun. */
  readonly spin: MarginLimits;
}

const NO_MARGIN: MarginLimits = { floorMs: 0, initialMs: 0, ceilingMs: 0, missShare: 0 };

export const NO_HOLDING: Allowance = { share: 0, lead: NO_MARGIN, spin: NO_MARGIN };

export const ALLOWANCES: Readonly<Record<Precision, Allowance>> = {
  eco: NO_HOLDING,
  balanced: {
    share: 0.05,
    lead: { floorMs: 0.1, initialMs: 0.5, ceilingMs: 1, missShare: 0.02 },
    spin: { floorMs: 0.03, initialMs: 0.08, ceilingMs: 1, missShare: 0.03 },
  },
  exact: {
    share: 0.5,
    lead: { floorMs: 1, initialMs: 2, ceilingMs: 3, missShare: 0.002 },
    spin: { floorMs: 0.5, initialMs: 1, ceilingMs: 3, missShare: 0.002 },
  },
};

/** Unused time is saved up for this many full holds, so that near deadlines can all be met. */
const HOLDS_SAVED = 4;

/** One precision level's margin and budget, for the whole thread however many waits there are. */
export class Pacer {
  readonly margin: Margin;
  readonly #allowance: Allowance;
  readonly #stretch: LastStretch;
  #budgetMs: number = 0;
  #refilledAtMs: number = Number.NEGATIVE_INFINITY;

  constructor(host: WakeHost, allowance: Allowance) {
    this.margin = new Margin(allowance.lead);
    this.#allowance = allowance;
    this.#stretch = new LastStretch(host, allowance.spin);
  }

  /** How long it could hold the thread from `timeMs` on, which may be in the future. */
  longestHoldMs(timeMs: number): number {
    return Math.max(Math.min(this.#budgetAt(timeMs), this.#allowance.lead.ceilingMs), 0);
  }

  /** How long before `deadlineMs` to wake. It is short of the margin when the budget is. */
  leadMs(deadlineMs: number): number {
    return Math.min(this.margin.ms, this.longestHoldMs(deadlineMs - this.margin.ms));
  }

  spend(timeMs: number, costMs: number): void {
    this.#budgetMs = Math.max(this.#budgetAt(timeMs) - costMs, 0);
    this.#refilledAtMs = timeMs;
  }

  /** Pays for the time until the deadline, and holds for all but the last moment of it. */
  hold(fromMs: number, deadlineMs: number): void {
    this.spend(fromMs, Math.max(deadlineMs - fromMs, 0));
    this.#stretch.approach(deadlineMs);
  }

  #budgetAt(timeMs: number): number {
    const { share, lead } = this.#allowance;
    if (share === 0) return 0;
    const earnedMs = Math.max(timeMs - this.#refilledAtMs, 0) * share;
    return Math.min(this.#budgetMs + earnedMs, lead.ceilingMs * HOLDS_SAVED);
  }
}
