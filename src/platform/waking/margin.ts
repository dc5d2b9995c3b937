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
