import { checkChoice } from '../check/arguments.ts';
import { BeatCursor, SHORTEST_BEAT_TICKS } from '../clock/beat-cursor.ts';
import type { Clock } from '../clock/clock.ts';
import {
  GameTime,
  MAX_TICKS,
  saturatedTimeOf,
  ticksOf,
  UNCHECKED,
  UncheckedTime,
} from '../time/game-time.ts';
import { cadenceOf, type Period } from '../time/rate.ts';
import type { WaitOptions } from './sleep.ts';

/**
 * What to do when more than one beat is due. `'skip'` runs once, for the newest. `'burst'` runs
 * each of the newest 1,000. `'delay'` runs once and restarts the schedule from that moment.
 */
export type MissedPolicy = 'skip' | 'burst' | 'delay';

/** Options of `every` and `ticks`. */
export interface TickerOptions extends WaitOptions {
  /** `'skip'` by default. */
  readonly missed?: MissedPolicy | undefined;
  /** Beats count from here, so the first is one period later. Now by default. */
  readonly start?: GameTime | undefined;
}

/** One beat of a ticker. */
export interface Tick {
  /** The number of the beat; 1 for the first. */
  readonly index: number;
  /** When the beat fell. */
  readonly due: GameTime;
  /** How long after `due` it runs; never negative. */
  readonly late: GameTime;
  /** Beats since the last tick that were not run. */
  readonly skipped: number;
}

const POLICIES: readonly MissedPolicy[] = ['skip', 'burst', 'delay'];
/** 2^52, which leaves `index` exact as a number for another 142 years at the highest rate. */
const MOST_PAST_BEATS = 0x10_0000_0000_0000n;
/** So that a night's suspend does not replay as millions of ticks. */
const LONGEST_BURST = 1000n;

/** Which beat comes next, and when. It neither waits nor calls back. */
export class BeatSchedule {
  readonly #missed: MissedPolicy;
  /** At the next beat. */
  #beats: BeatCursor;
  #index: number = 0;

  constructor(period: Period, clock: Clock, { missed = 'skip', start }: TickerOptions) {
    const cadence = cadenceOf(period, 'period', SHORTEST_BEAT_TICKS);
    this.#missed = checkChoice(missed, 'missed', POLICIES);
    const now = clock.now();
    this.#beats = new BeatCursor(cadence, ticksOf(start === undefined ? now : start, 'start'));
    if (this.#beats.countUntil(now.ticks) > MOST_PAST_BEATS) {
      throw new RangeError(`start must be fewer than 2^52 beats ago; got ${start}`);
    }
  }

  /** The next beat falls after `MAX_VALUE`, so it never comes. */
  get exhausted(): boolean {
    return this.#beats.ticks > MAX_TICKS;
  }

  /** When the next beat falls, saturated. */
  get dueTicks(): bigint {
    return this.exhausted ? MAX_TICKS : this.#beats.ticks;
  }

  /** Moves on to the next beat: the first, and then after each tick has run. */
  advance(): void {
    this.#index++;
    this.#beats.advance();
  }

  /** The tick to run now that the beat is due. It runs cold, so it does little. */
  take({ ticks }: GameTime): Tick {
    const beats = this.#beats;
    const skipped = ticks >= beats.nextTicks ? this.#catchUp(ticks) : 0;
    const due = new UncheckedTime(beats.ticks, UNCHECKED);
    // A wall clock can be set back between the wake-up and this reading.
    const late = ticks > due.ticks ? saturatedTimeOf(ticks - due.ticks) : GameTime.ZERO;
    return { index: this.#index, due, late, skipped };
  }

  /** Returns the number of beats passed over. */
  #catchUp(nowTicks: bigint): number {
    if (this.#missed === 'delay') {
      this.#beats = new BeatCursor(this.#beats.cadence, nowTicks);
      return 0;
    }
    const kept = this.#missed === 'skip' ? 1n : LONGEST_BURST;
    const skipped = this.#beats.countUntil(nowTicks) + 1n - kept;
    if (skipped <= 0n) return 0;
    this.#index += Number(skipped);
    this.#beats.skip(skipped);
    return Number(skipped);
  }
}
