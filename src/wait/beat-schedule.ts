import { checkChoice } from '../check/arguments.ts';
import { isSameCadence, SHORTEST_BEAT_TICKS } from '../clock/beat-cursor.ts';
import type { Clock } from '../clock/clock.ts';
import type { Cadence } from '../time/cadence.ts';
import {
  GameTime,
  MAX_TICKS,
  saturatedTimeOf,
  ticksOf,
  UNCHECKED,
  UncheckedTime,
} from '../time/game-time.ts';
import { cadenceOf, type Period } from '../time/rate.ts';
import { highHalf, joinHalves, lowHalf } from '../time/to-number.ts';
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

const EXACT_IN_FLOATS = 0x10_0000_0000_0000;

/** A cadence, with the fraction of a tick in its period as plain numbers. */
interface SharedPeriod {
  readonly cadence: Cadence;
  readonly part: number;
  readonly beats: number;
}

const recentPeriods: SharedPeriod[] = [];
const MOST_RECENT_PERIODS = 8;

/** One object for each period in use, so that a crowd finds it in the processor's cache. */
function sharePeriod(cadence: Cadence): SharedPeriod {
  const known = recentPeriods.find((recent) => isSameCadence(recent.cadence, cadence));
  if (known !== undefined) return known;
  const period = { cadence, part: Number(cadence.part), beats: Number(cadence.beats) };
  if (recentPeriods.push(period) > MOST_RECENT_PERIODS) recentPeriods.shift();
  return period;
}

/**
 * Which beat comes next, and when. It neither waits nor calls back. A beat on time touches no bigint
 * of its own, since each is an object, and so a cache miss in a crowd.
 */
export class BeatSchedule {
  readonly #missed: MissedPolicy;
  readonly #period: SharedPeriod;
  /** Where beats count from, and the number of the beat there. */
  #originTicks: bigint;
  #originIndex: number = 0;
  /** The next beat falls after `MAX_VALUE`, so it never comes. */
  exhausted: boolean = false;
  /** The next beat, and the halves of its ticks. */
  #index: number = 0;
  #high: number = 0;
  #low: number = 0;

  constructor(period: Period, clock: Clock, { missed = 'skip', start }: TickerOptions) {
    this.#period = sharePeriod(cadenceOf(period, 'period', SHORTEST_BEAT_TICKS));
    this.#missed = checkChoice(missed, 'missed', POLICIES);
    const now = clock.now();
    this.#originTicks = ticksOf(start === undefined ? now : start, 'start');
    this.#setDue(this.#originTicks);
    if (this.#period.cadence.countAt(now.ticks - this.#originTicks) > MOST_PAST_BEATS) {
      throw new RangeError(`start must be fewer than 2^52 beats ago; got ${start}`);
    }
  }

  /** Moves on to the next beat, and returns when it falls, saturated. */
  advance(): bigint {
    const { cadence, part, beats } = this.#period;
    const parts = (++this.#index - this.#originIndex) * part;
    if (parts >= EXACT_IN_FLOATS) return this.#setDue(this.#ticksOfBeat());
    const ticks = joinHalves(this.#high, this.#low) + cadence.wholeTicks;
    const longer = Math.ceil(parts / beats) > Math.ceil((parts - part) / beats);
    return this.#setDue(longer ? ticks + 1n : ticks);
  }

  /** The tick to run now that the beat is due. It runs cold, so it does little. */
  take({ ticks }: GameTime): Tick {
    const dueTicks = joinHalves(this.#high, this.#low);
    const lateTicks = ticks - dueTicks;
    if (lateTicks < 0n || lateTicks >= this.#period.cadence.wholeTicks) {
      return this.#takeOffBeat(ticks);
    }
    const due = new UncheckedTime(dueTicks, UNCHECKED);
    return { index: this.#index, due, late: new UncheckedTime(lateTicks, UNCHECKED), skipped: 0 };
  }

  #takeOffBeat(nowTicks: bigint): Tick {
    const { cadence } = this.#period;
    const dueCount = cadence.countAt(nowTicks - this.#originTicks);
    const laterCount = Number(dueCount) - (this.#index - this.#originIndex);
    const kept = this.#missed === 'skip' ? 1 : LONGEST_BURST;
    const skipped = this.#missed === 'delay' ? 0 : Math.max(laterCount + 1 - kept, 0);
    this.#index += skipped;
    const due = new UncheckedTime(this.#setDue(this.#ticksOfBeat()), UNCHECKED);
    if (this.#missed === 'delay' && laterCount > 0) {
      this.#originTicks = this.#setDue(nowTicks);
      this.#originIndex = this.#index;
    }
    // A wall clock can be set back between the wake-up and this reading.
    const late = nowTicks > due.ticks ? saturatedTimeOf(nowTicks - due.ticks) : GameTime.ZERO;
    return { index: this.#index, due, late, skipped };
  }

  #ticksOfBeat(): bigint {
    return this.#originTicks + this.#period.cadence.timeOf(BigInt(this.#index - this.#originIndex));
  }

  #setDue(ticks: bigint): bigint {
    this.exhausted = ticks > MAX_TICKS;
    if (this.exhausted) return MAX_TICKS;
    this.#high = highHalf(ticks);
    this.#low = lowHalf(ticks);
    return ticks;
  }
}
