import type { Precision } from '../../clock/clock.ts';
import type { WakeHost } from './host.ts';
import { LastStretch } from './last-stretch.ts';
import { Margin, type MarginLimits } from './margin.ts';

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
