import { checkChoice } from '../check/arguments.ts';
import type { Clock } from '../clock/clock.ts';
import type { Cadence } from '../time/cadence.ts';
import { checkTime, GameTime, MAX_TICKS, saturatedTimeOf } from '../time/game-time.ts';
import { cadenceOf, type Period } from '../time/rate.ts';
import type { WaitOptions } from './wait-options.ts';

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
/** 1 MHz: more than any callback can follow, and 142 years of beats to reach `MOST_PAST_BEATS`. */
const SHORTEST_PERIOD_TICKS = 1000n;
/** Leaves `index` exact as a number for as long again. */
const MOST_PAST_BEATS = 2n ** 52n;
/** So that a night's suspend does not replay as millions of ticks. */
const LONGEST_BURST = 1000n;

/** Which beat comes next, and when. It neither waits nor calls back. */
export class BeatSchedule {
  /** When the next beat falls, saturated. */
  due: GameTime = GameTime.ZERO;
  readonly #cadence: Cadence;
  readonly #missed: MissedPolicy;
  #startTicks: bigint;
  /** The next beat, counted from `#startTicks`, which `'delay'` moves. */
  #beat: bigint = 1n;
  #index: number = 1;
  #dueTicks: bigint = 0n;
  /** The beat after it, worked out ahead because code runs cold after a sleep. */
  #followingTicks: bigint = 0n;
  #taken: boolean = false;

  constructor(period: Period, clock: Clock, { missed = 'skip', start }: TickerOptions) {
    this.#cadence = cadenceOf(period, 'period', SHORTEST_PERIOD_TICKS);
    this.#missed = checkChoice(missed, 'missed', POLICIES);
    const now = clock.now();
    this.#startTicks = (start === undefined ? now : checkTime(start, 'start')).ticks;
    if (this.#cadence.countAt(now.ticks - this.#startTicks) > MOST_PAST_BEATS) {
      throw new RangeError(`start must be fewer than 2^52 beats ago; got ${start}`);
    }
    this.#seek(1n);
  }

  /** The next beat falls after `MAX_VALUE`, so it never comes. */
  get exhausted(): boolean {
    return this.#dueTicks > MAX_TICKS;
  }

  /** The tick to run now that `due` has been reached. Call `advance` once it has run. */
  take(now: GameTime): Tick {
    const skipped = now.ticks >= this.#followingTicks ? this.#catchUp(now.ticks) : 0;
    this.#taken = true;
    // A wall clock can be set back between the wake-up and this reading.
    const lateTicks = now.ticks - this.#dueTicks;
    const late = lateTicks > 0n ? saturatedTimeOf(lateTicks) : GameTime.ZERO;
    return { index: this.#index, due: this.due, late, skipped };
  }

  /** Moves `due` past the tick that was taken, if one was. */
  advance(): void {
    if (!this.#taken) return;
    this.#taken = false;
    this.#index++;
    this.#point(this.#beat + 1n, this.#followingTicks);
  }

  /** Returns the number of beats passed over. */
  #catchUp(nowTicks: bigint): number {
    if (this.#missed === 'delay') {
      this.#startTicks = nowTicks;
      this.#beat = 0n;
      this.#followingTicks = nowTicks + this.#cadence.timeOf(1n);
      return 0;
    }
    const newest = this.#cadence.countAt(nowTicks - this.#startTicks);
    const oldestToRun = this.#missed === 'skip' ? newest : newest - LONGEST_BURST + 1n;
    if (oldestToRun <= this.#beat) return 0;
    const skipped = Number(oldestToRun - this.#beat);
    this.#index += skipped;
    this.#seek(oldestToRun);
    return skipped;
  }

  #seek(beat: bigint): void {
    this.#point(beat, this.#startTicks + this.#cadence.timeOf(beat));
  }

  #point(beat: bigint, dueTicks: bigint): void {
    this.#beat = beat;
    this.#dueTicks = dueTicks;
    this.due = saturatedTimeOf(dueTicks);
    this.#followingTicks = this.#startTicks + this.#cadence.timeOf(beat + 1n);
  }
}
