import { checkChoice } from '../check/arguments.ts';
import { BeatCursor, SHORTEST_BEAT_TICKS } from '../clock/beat-cursor.ts';
import type { Clock } from '../clock/clock.ts';
import { wrap } from '../time/bigint-maths.ts';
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
const LONGEST_BURST = 1000;

/** Which beat comes next, and when. It neither waits nor calls back. */
export class BeatSchedule {
  /** The beat falls after `MAX_VALUE`, so it never comes. */
  exhausted: boolean = false;
  readonly #missed: MissedPolicy;
  /** At the beat that is waited for or being run, whose number is `#index`. */
  #beats: BeatCursor;
  #index: number = 0;
  #latestTaken: number = 0;

  constructor(period: Period, clock: Clock, { missed = 'skip', start }: TickerOptions) {
    const cadence = cadenceOf(period, 'period', SHORTEST_BEAT_TICKS);
    this.#missed = checkChoice(missed, 'missed', POLICIES);
    const now = clock.now();
    this.#beats = new BeatCursor(cadence, ticksOf(start === undefined ? now : start, 'start'));
    if (this.#beats.countUntil(now.ticks) > MOST_PAST_BEATS) {
      throw new RangeError(`start must be fewer than 2^52 beats ago; got ${start}`);
    }
  }

  /** Moves on to the next beat, and returns when it falls, saturated. */
  advance(): bigint {
    const beats = this.#beats;
    beats.advance();
    this.#index++;
    this.exhausted = beats.ticks > MAX_TICKS;
    return this.exhausted ? MAX_TICKS : beats.ticks;
  }

  /** The tick to run now that the beat is due. */
  take(nowTicks: bigint): Tick {
    // With 'delay' the next line starts a new cursor, and this one keeps the beat that was due.
    const beats = this.#beats;
    if (nowTicks >= beats.nextTicks) this.#missBeats(nowTicks);
    const index = this.#index;
    const skipped = index - this.#latestTaken - 1;
    this.#latestTaken = index;
    // A wall clock can be set back between the wake-up and this reading.
    const late = nowTicks > beats.ticks ? saturatedTimeOf(nowTicks - beats.ticks) : GameTime.ZERO;
    return { index, due: new UncheckedTime(beats.ticks, UNCHECKED), late, skipped };
  }

  /** The clock has a new zero. The next beat is the first on the same grid after `nowTicks`. */
  restartAt(nowTicks: bigint): void {
    const beats = this.#beats;
    // The grid repeats after `cadence.ticks`, so this moves it back or on without changing it.
    const gap = nowTicks - beats.ticks;
    beats.shift(gap - wrap(gap, beats.cadence.ticks));
    beats.passTo(nowTicks);
    this.#index = this.#latestTaken;
  }

  #missBeats(nowTicks: bigint): void {
    const beats = this.#beats;
    if (this.#missed === 'delay') {
      this.#beats = new BeatCursor(beats.cadence, nowTicks);
      return;
    }
    const kept = this.#missed === 'skip' ? 1 : LONGEST_BURST;
    const skipped = Math.max(Number(beats.countUntil(nowTicks)) + 1 - kept, 0);
    beats.skip(BigInt(skipped));
    this.#index += skipped;
  }
}
