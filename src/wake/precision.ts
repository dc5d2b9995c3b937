// Spans are whole nanoseconds here and in the scheduler. V8 allocates for every fraction until it
// has optimised the code, and with one ticker that takes minutes.

import type { Precision } from '../clock/clock.ts';
import type { WakeHost } from '../host/host.ts';
import { spanNs } from '../time/to-number.ts';

interface MarginLimits {
  readonly floorNs: number;
  readonly initialNs: number;
  readonly ceilingNs: number;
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
    lead: { floorNs: 100_000, initialNs: 300_000, ceilingNs: 1_000_000, missShare: 0.02 },
    spin: { floorNs: 30_000, initialNs: 80_000, ceilingNs: 1_000_000, missShare: 0.03 },
  },
  exact: {
    share: 0.5,
    lead: { floorNs: 1_000_000, initialNs: 2_000_000, ceilingNs: 3_000_000, missShare: 0.002 },
    spin: { floorNs: 500_000, initialNs: 1_000_000, ceilingNs: 3_000_000, missShare: 0.002 },
  },
};

/** A late wake-up raises the margin by this much however late it was, so one stall costs little. */
const MARGIN_GROWTH = 1.2;

/** How early to ask for a wake-up: follows a high quantile of the delays seen. */
class Margin {
  ns: number;
  readonly #limits: MarginLimits;
  readonly #decay: number;

  constructor(limits: MarginLimits) {
    this.ns = limits.initialNs;
    this.#limits = limits;
    // Growth and decay cancel out when just that share of the wake-ups is late.
    this.#decay = MARGIN_GROWTH ** (-limits.missShare / (1 - limits.missShare));
  }

  observe(delayNs: number): void {
    const { floorNs, ceilingNs } = this.#limits;
    const moved = Math.round(this.ns * (delayNs > this.ns ? MARGIN_GROWTH : this.#decay));
    this.ns = Math.min(Math.max(moved, floorNs), ceilingNs);
  }
}

/** Unused time is saved up for this many full holds, so that near deadlines can all be met. */
const HOLDS_SAVED = 4;
/** A processor that idles longer than this is put to deep sleep, and is slow to come back. */
const LONGEST_NAP_NS = 150_000;
/** A clock that needs more reads than this to move on is coarse or frozen: spinning is no use. */
const MOST_IDLE_READS = 5000;

/** One precision level's margins and budget, for the whole thread however many waits there are. */
export class Pacer {
  readonly lead: Margin;
  readonly #spin: Margin;
  readonly #host: WakeHost;
  readonly #share: number;
  readonly #longestHoldNs: number;
  /** `block` cannot keep a shorter nap. */
  readonly #shortestNapNs: number;
  /** What was left at `#spentAtTicks`. */
  #budgetNs: number;
  #spentAtTicks: bigint = 0n;

  constructor(host: WakeHost, precision: HoldingPrecision) {
    const { share, lead, spin } = ALLOWANCES[precision];
    this.lead = new Margin(lead);
    this.#spin = new Margin(spin);
    this.#host = host;
    this.#share = share;
    this.#longestHoldNs = lead.ceilingNs;
    this.#shortestNapNs = Math.round((host.shortestNapMs ?? 0) * 1e6);
    this.#budgetNs = lead.ceilingNs * HOLDS_SAVED;
  }

  /** How long before a deadline to wake: the margin, or less if the budget will not cover that. */
  leadNsFor(ticks: bigint): number {
    const { ns } = this.lead;
    return this.#budgetNs >= ns ? ns : Math.min(ns, this.#budgetAt(ticks - BigInt(ns)));
  }

  canHold(holdNs: number, nowTicks: bigint): boolean {
    if (holdNs > this.#longestHoldNs) return false;
    return holdNs <= this.#budgetNs || holdNs <= this.#budgetAt(nowTicks);
  }

  spend(costNs: number, nowTicks: bigint): void {
    this.#budgetNs = Math.max(this.#budgetAt(nowTicks) - costNs, 0);
    this.#spentAtTicks = nowTicks;
  }

  /** Naps and then spins until a near deadline. Returns how late it is, or -1 if the clock froze. */
  holdUntil(ticks: bigint): number {
    const { now, spin } = this.#host;
    this.#napUntil(ticks);
    // Read last, since all that runs between this reading and the spin makes the spin end late.
    let leftNs = spanNs(now().ticks, ticks);
    if (leftNs > 0) spin?.(leftNs / 1e6);
    for (let idleReads = 0; leftNs > 0; ) {
      const stillLeftNs = spanNs(now().ticks, ticks);
      idleReads = stillLeftNs === leftNs ? idleReads + 1 : 0;
      if (idleReads === MOST_IDLE_READS) return -1;
      leftNs = stillLeftNs;
    }
    return 0 - leftNs;
  }

  #napUntil(ticks: bigint): void {
    const { now, block } = this.#host;
    if (block === undefined) return;
    const longestNapNs = Math.max(LONGEST_NAP_NS, this.#shortestNapNs);
    let leftNs = spanNs(now().ticks, ticks);
    let overshootNs = 0;
    for (;;) {
      const napNs = Math.min(leftNs - this.#spin.ns, longestNapNs);
      if (napNs <= 0 || napNs < this.#shortestNapNs) break;
      block(napNs / 1e6);
      const nappedNs = leftNs - spanNs(now().ticks, ticks);
      if (nappedNs === 0) break;
      overshootNs = nappedNs - napNs;
      leftNs -= nappedNs;
    }
    // Also without a nap, so that a margin too wide for naps can shrink again.
    this.#spin.observe(overshootNs);
  }

  #budgetAt(ticks: bigint): number {
    const earnedNs = Math.round(Math.max(spanNs(this.#spentAtTicks, ticks), 0) * this.#share);
    return Math.min(this.#budgetNs + earnedNs, this.#longestHoldNs * HOLDS_SAVED);
  }
}
