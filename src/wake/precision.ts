import type { Precision } from '../clock/clock.ts';
import { host, type WakeHost } from '../host/host.ts';
import { type GameTime, saturatedTimeOf, ticksOf } from '../time/game-time.ts';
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

const NO_MARGIN: MarginLimits = { floorMs: 0, initialMs: 0, ceilingMs: 0, missShare: 0 };

const ALLOWANCES: Readonly<Record<Precision, Allowance>> = {
  eco: { share: 0, lead: NO_MARGIN, spin: NO_MARGIN },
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
    const moved = this.ms * (delayMs > this.ms ? MARGIN_GROWTH : this.#decay);
    this.ms = Math.min(Math.max(moved, floorMs), ceilingMs);
  }
}

/** Unused time is saved up for this many full holds, so that near deadlines can all be met. */
const HOLDS_SAVED = 4;
/** A processor that idles longer than this is put to deep sleep, and is slow to come back. */
const LONGEST_NAP_MS = 0.15;
/** Times in milliseconds are floats, whose last few bits say nothing. */
const ABOVE_ROUNDING = 1 + 1e-15;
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

  constructor(host: WakeHost, precision: Precision) {
    const { share, lead, spin } = ALLOWANCES[precision];
    this.lead = new Margin(lead);
    this.#spin = new Margin(spin);
    this.#host = host;
    this.#share = share;
    this.#longestHoldMs = lead.ceilingMs;
    this.#budgetMs = lead.ceilingMs * HOLDS_SAVED;
  }

  /** How long it could hold the thread from `timeMs` on, which may be in the future. */
  longestHoldMs(timeMs: number): number {
    return Math.min(this.#budgetAt(timeMs), this.#longestHoldMs);
  }

  /** How long before `deadlineMs` to wake. It is short of the margin when the budget is. */
  leadMs(deadlineMs: number): number {
    return Math.min(this.lead.ms, this.#budgetAt(deadlineMs - this.lead.ms));
  }

  spend(timeMs: number, costMs: number): void {
    this.#budgetMs = Math.max(this.#budgetAt(timeMs) - costMs, 0);
    this.#refilledAtMs = timeMs;
  }

  /**
   * Naps and then spins until a deadline that is near. Returns the time then, or NaN if the clock
   * stood still. Garbage made this close to a deadline can cost a page fault, so it makes little.
   */
  holdUntil(ticks: bigint): number {
    const { now, nowMs, spin } = this.#host;
    const deadlineMs = toNumber(ticks) / 1e6;
    const surelyDueMs = deadlineMs * ABOVE_ROUNDING;
    this.#napUntil(deadlineMs);
    // Warms the code that a ticker or a loop runs first.
    now();
    let timeMs = nowMs();
    if (spin !== undefined && timeMs < deadlineMs) spin(deadlineMs - timeMs);
    for (let idleReads = 0; idleReads < MOST_IDLE_READS; ) {
      const readMs = nowMs();
      if (readMs > surelyDueMs || (readMs >= deadlineMs && now().ticks >= ticks)) return readMs;
      idleReads = readMs === timeMs ? idleReads + 1 : 0;
      timeMs = readMs;
    }
    return Number.NaN;
  }

  #napUntil(deadlineMs: number): void {
    const { nowMs, block, shortestNapMs = 0 } = this.#host;
    const longestNapMs = Math.max(LONGEST_NAP_MS, shortestNapMs);
    if (block === undefined) return;
    let timeMs = nowMs();
    let overshootMs = 0;
    for (;;) {
      const napMs = Math.min(deadlineMs - timeMs - this.#spin.ms, longestNapMs);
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

  #budgetAt(timeMs: number): number {
    const earnedMs = Math.max(timeMs - this.#refilledAtMs, 0) * this.#share;
    return Math.min(this.#budgetMs + earnedMs, this.#longestHoldMs * HOLDS_SAVED);
  }
}

/** A wake-up this late has waited for another thread's time slice. An idle Electron takes half. */
const STALL_MS = 1;
/** The machine is busy once this many stalls have come, */
const STALLS_WHEN_BUSY = 3;
/** with no more than this many punctual wake-ups between one and the next. */
const LONGEST_GAP = 12;
/** Holds begin again after this many punctual wake-ups in a row: twice as many each time, */
const SHORTEST_CALM = 64;
/** up to this, unless they have lasted that long themselves. */
const LONGEST_CALM = 512;

/**
 * Tells whether the thread has to queue for a core. The kernel favours a thread that has used little
 * CPU, so on busy cores a hold makes the next wake-ups late, and it is better not to hold at all.
 */
export class Contention {
  busy: boolean = false;
  #stalls: number = 0;
  #sinceStall: number = 0;
  #sinceBusy: number = LONGEST_CALM;
  #calmNeeded: number = SHORTEST_CALM;

  /** Returns whether a decoy that came this late had to queue. */
  observeDecoy(lateMs: number): boolean {
    if (lateMs >= STALL_MS) this.#sinceStall = 0;
    return lateMs >= STALL_MS;
  }

  /** `lateMs` is how long after its planned time a callback began, beyond the alarm's own step. */
  observe(lateMs: number): void {
    if (!this.busy) this.#sinceBusy++;
    if (lateMs < STALL_MS) {
      if (++this.#sinceStall >= this.#calmNeeded) this.busy = false;
      return;
    }
    this.#stalls = this.#sinceStall > LONGEST_GAP ? 1 : this.#stalls + 1;
    this.#sinceStall = 0;
    if (this.busy || this.#stalls < STALLS_WHEN_BUSY) return;
    const relapse = this.#sinceBusy < LONGEST_CALM;
    this.#calmNeeded = relapse ? Math.min(2 * this.#calmNeeded, LONGEST_CALM) : SHORTEST_CALM;
    this.#sinceBusy = 0;
    this.busy = true;
  }
}

/** A worker can only be terminated between two blocks. */
const LONGEST_BLOCK_MS = 100;

/** Blocking waits, which have no budget: the thread has nothing else to do. */
export class Sleeper {
  readonly #host: WakeHost;
  readonly #pacer: Pacer;
  readonly #contention: Contention = new Contention();

  constructor(host: WakeHost) {
    this.#host = host;
    this.#pacer = new Pacer(host, 'balanced');
  }

  sleepUntil(deadline: GameTime): void {
    const { now, nowMs, block, shortestNapMs = 0 } = this.#host;
    const { lead } = this.#pacer;
    const { busy } = this.#contention;
    const deadlineMs = deadline.toMilliseconds();
    if (now().ticks >= deadline.ticks) return;
    do {
      const fromMs = nowMs();
      const blockMs = Math.min(deadlineMs - fromMs - (busy ? 0 : lead.ms), LONGEST_BLOCK_MS);
      if (block !== undefined && blockMs > shortestNapMs) {
        block(blockMs);
        if (!busy) lead.observe(nowMs() - fromMs - blockMs);
      } else {
        this.#pacer.holdUntil(deadline.ticks);
      }
    } while (now().ticks < deadline.ticks);
    this.#contention.observe(nowMs() - deadlineMs - shortestNapMs);
  }
}

let sleeper: Sleeper | undefined;

/**
 * Blocks the thread for `span`, never less: no callback, promise job or I/O runs meanwhile. For
 * workers and plain while-loops. A negative span returns at once.
 */
export function sleepSync(span: GameTime): void {
  const deadline = saturatedTimeOf(ticksOf(span, 'span') + host().now().ticks);
  sleeper ??= new Sleeper(host());
  sleeper.sleepUntil(deadline);
}
