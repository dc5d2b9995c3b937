import { wrongType } from '../check/arguments.ts';
import { type Clock, checkClock } from '../clock/clock.ts';
import { checkScale } from '../clock/scale.ts';
import { type Fraction, fractionOf } from '../time/fraction.ts';
import { GameTime, ticksOf, ticksWithin } from '../time/game-time.ts';

/** Where a loop reads its game time: `from + max(0, clock.now() - origin) * scale`. */
export interface Follow {
  /** Any clock. It may slew, stand still or snap. */
  readonly clock: Clock;
  /** The time on `clock` at which game time starts to move; zero by default. */
  readonly origin?: GameTime | undefined;
  /** The game time until `origin`; zero by default. */
  readonly from?: GameTime | undefined;
  /** From 0 to 1,000,000, taken as written; 1 by default. */
  readonly scale?: number | undefined;
}

/** A checked `Follow`, which turns its clock's time into game time and back. */
export class FollowedTime {
  /** With the defaults filled in. */
  readonly options: Follow;
  readonly clock: Clock;
  readonly #originTicks: bigint;
  readonly #fromTicks: bigint;
  readonly #scale: Fraction;

  constructor(options: Follow) {
    if (typeof options !== 'object' || !('clock' in options)) {
      throw wrongType('follow', 'null, or { clock, origin, from, scale }', options);
    }
    const { clock, origin = GameTime.ZERO, from = GameTime.ZERO, scale = 1 } = options;
    this.clock = checkClock(clock, 'follow.clock');
    this.#originTicks = ticksOf(origin, 'follow.origin');
    this.#fromTicks = ticksWithin(from, 'follow.from', 0n);
    this.#scale = fractionOf(checkScale(scale, 'follow.scale'));
    this.options = Object.freeze({ clock, origin, from, scale });
  }

  readClock(): bigint {
    return ticksOf(this.clock.now(), 'follow.clock.now()');
  }

  readGameTicks(): bigint {
    const elapsed = this.readClock() - this.#originTicks;
    const { numerator, denominator } = this.#scale;
    return this.#fromTicks + (elapsed > 0n ? (elapsed * numerator) / denominator : 0n);
  }

  /** When the clock gives this game time. Undefined during a pause, and in fast-forward. */
  clockTicksOf(gameTicks: bigint): bigint | undefined {
    const { numerator, denominator } = this.#scale;
    if (numerator === 0n || numerator > denominator) return undefined;
    const scaled = (gameTicks - this.#fromTicks) * denominator;
    return this.#originTicks + (scaled + numerator - 1n) / numerator;
  }

  /** The gap that a loop closes without a seek. It grows in fast-forward, as each frame does. */
  widestGap(maxDeltaTicks: bigint): bigint {
    const { numerator, denominator } = this.#scale;
    return numerator > denominator ? (maxDeltaTicks * numerator) / denominator : maxDeltaTicks;
  }
}
