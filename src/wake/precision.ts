import type { Precision } from '../clock/clock.ts';
import type { WakeHost } from '../host/host.ts';
import { toNumber } from '../time/to-number.ts';

interface MarginLimits {
  readonly floorMs: number;
  readonly initialMs: number;
  readonly ceilingMs: number;
  /** The share of wake-ups that may come later than the margin. */
  readonly missShare: number;
}

/** What one precision level may spend. A hold is the time from a wake-up to its deadline. */
interface Allowance {
  /** The share of the thread's time that it may hold the event loop for. */
  readonly share: number;
  /** How early the alarm is set. The ceiling is also the longest hold. */
  readonly lead: MarginLimits;
  /** How much of a hold is spun, after the naps. */
  readonly spin: MarginLimits;
}

/** The levels that hold the thread. */
type HoldingPrecision = Exclude<Precision, 'eco'>;

const ALLOWANCES: Readonly<Record<HoldingPrecision, Allowance>> = {
  balanced: {
    share: 0.05,
    lead: { floorMs: 0.1, initialMs: 0.3, ceilingMs: 1, missShare: 0.02 },
    spin: { floorMs: 0.03, initialMs: 0.08, ceilingMs: 1, missShare: 0.03 },
  },
  exact: {
    share: 0.5,
    lead: { floorMs: 1, initialMs: 2, ceilingMs: 3, missShare: 0.002 },
    spin: { floorMs: 0.5, initialMs: 1, ceilingMs: 3, missShare: 0.002 },
  },
};

/** A late wake-up raises the margin by this much however late it was, so one stall costs little. */
const MARGIN_GROWTH = 1.2;

/** How early to ask for a wake-up: follows a high quantile of the delays seen. */
class Margin {
  ms: number;
  readonly #limits: MarginLimits;
  readonly #decay: number;

  constructor(limits: MarginLimits) {
    this.ms = limits.initialMs;
    this.#limits = limits;
    // Growth and decay cancel out when just that share of the wake-ups is late.
    this.#decay = MARGIN_GROWTH ** (-limits.missShare / (1 - limits.missShare));
  }

  observe(delayMs: number): void {
    const { floorMs, ceilingMs } = this.#limits;
    if (delayMs > this.ms) this.ms = Math.min(this.ms * MARGIN_GROWTH, ceilingMs);
    else if (this.ms > floorMs) this.ms *= this.#decay;
  }
}

/** Unused time is saved up for this many full holds, so that near deadlines can all be met. */
const HOLDS_SAVED = 4;
/** A processor that idles longer than this is put to deep sleep, and is slow to come back. */
const LONGEST_NAP_MS = 0.15;
/** A clock that needs more reads than this to move on is coarse or frozen: spinning is no use. */
const MOST_IDLE_READS = 5000;

/** One precision level's margins and budget, for the whole thread however many waits there are. */
export class Pacer {
  readonly lead: Margin;
  readonly #spin: Margin;
  readonly #host: WakeHost;
  readonly #share: number;
  readonly #longestHoldMs: number;
  #budgetMs: number;
  #refilledAtMs: number = 0;

  constructor(host: WakeHost, precision: HoldingPrecision) {
    const { share, lead, spin } = ALLOWANCES[precision];
    this.lead = new Margin(lead);
    this.#spin = new Margin(spin);
    this.#host = host;
    this.#share = share;
    this.#longestHoldMs = lead.ceilingMs;
    this.#budgetMs = lead.ceilingMs * HOLDS_SAVED;
  }

  /** When to wake for a deadline: a margin before it, or less if the budget will not cover that. */
  wakeMsFor(deadlineMs: number): number {
    const leadMs = this.lead.ms;
    return deadlineMs - Math.min(leadMs, this.#budgetAt(deadlineMs - leadMs));
  }

  canHoldUntil(ticks: bigint, nowMs: number): boolean {
    const holdMs = toNumber(ticks) / 1e6 - nowMs;
    return holdMs <= this.#longestHoldMs && holdMs <= this.#budgetAt(nowMs);
  }

  /** Charges for a wake-up, and returns whether the budget had covered a whole margin. */
  affordsWakeup(nowMs: number, costMs: number): boolean {
    const affords = this.#budgetAt(nowMs) >= this.lead.ms;
    this.#spend(nowMs, costMs);
    return affords;
  }

  /**
   * Naps and then spins from `fromMs` until a deadline that is near. Returns how late it is then, or
   * -1 if the clock stood still.
   */
  holdUntil(ticks: bigint, fromMs: number): number {
    const { now, nowMs, spin } = this.#host;
    const deadlineMs = toNumber(ticks) / 1e6;
    this.#spend(fromMs, deadlineMs - fromMs);
    this.#napUntil(deadlineMs);
    // This also warms the code that a ticker or a loop runs first.
    const leftMs = toNumber(ticks - now().ticks) / 1e6;
    if (leftMs <= 0) return -leftMs;
    spin?.(leftMs);
    let lastMs = fromMs;
    for (let idleReads = 0; idleReads < MOST_IDLE_READS; ) {
      const readMs = nowMs();
      if (readMs >= deadlineMs && now().ticks >= ticks) return readMs - deadlineMs;
      idleReads = readMs === lastMs ? idleReads + 1 : 0;
      lastMs = readMs;
    }
    return -1;
  }

  #napUntil(deadlineMs: number): void {
    const { nowMs, block, shortestNapMs = 0 } = this.#host;
    if (block === undefined) return;
    const longestNapMs = Math.max(LONGEST_NAP_MS, shortestNapMs);
    const endMs = deadlineMs - this.#spin.ms;
    let timeMs = nowMs();
    let overshootMs = 0;
    for (;;) {
      const napMs = Math.min(endMs - timeMs, longestNapMs);
      if (napMs <= 0 || napMs < shortestNapMs) break;
      block(napMs);
      const wokeMs = nowMs();
      if (wokeMs === timeMs) break;
      overshootMs = wokeMs - timeMs - napMs;
      timeMs = wokeMs;
    }
    // Also without a nap, so that a margin too wide for naps can shrink again.
    this.#spin.observe(overshootMs);
  }

  #spend(nowMs: number, costMs: number): void {
    this.#budgetMs = Math.max(this.#budgetAt(nowMs) - costMs, 0);
    this.#refilledAtMs = nowMs;
  }

  #budgetAt(timeMs: number): number {
    const earnedMs = Math.max(timeMs - this.#refilledAtMs, 0) * this.#share;
    return Math.min(this.#budgetMs + earnedMs, this.#longestHoldMs * HOLDS_SAVED);
  }
}
