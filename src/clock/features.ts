import { host } from '../host/host.ts';
import { MAX_TICKS, UNCHECKED, UncheckedTime } from '../time/game-time.ts';
import { type Clock, checkClock, type Precision, type WakeOptions, type Wakeup } from './clock.ts';

/** A wake-up that is set again and again. It starts unset, and keeps what `unref` said. */
export interface RecurringWakeup extends Wakeup {
  /** Replaces any earlier setting. `dueTicks` must be in the range of `GameTime`. */
  set(dueTicks: bigint): void;
  /** Unset, but keeping the process alive as if it were set. Only a real clock has the need. */
  suspend?(): void;
}

/** What one of this package's clocks can do beyond `Clock`. Look it up once, not at each tick. */
export interface ClockFeatures {
  /** It moves by itself, also while a callback runs. */
  readonly real?: true;
  /** It has the zero and the pace of `performance.now()`, and so of a screen's timestamps. */
  readonly onPageTime?: true;
  /** A reading that allocates nothing. */
  readonly nowMs?: () => number;
  /** A wake-up that allocates nothing when it is set again. */
  readonly recurringWakeup?: (
    callback: () => void,
    precision: Precision,
    receiver?: object,
  ) => RecurringWakeup;
  /** It is moved by hand, and calls `watcher` when it is set back. Returns the way to stop watching. */
  readonly watchSetBack?: (watcher: () => void) => () => void;
  /** The clock that serves its waits. */
  readonly carrier?: Clock;
  /** Calls `watcher` once its source has restarted from another zero. Returns the way to stop. */
  readonly watchRestart?: (watcher: () => void) => () => void;
  /** It runs at a scale of its carrier. */
  readonly scale?: {
    current(): number;
    /** Returns a function that gives the highest scale in force since it was last called. */
    trackHighest(): () => number;
  };
  /** Aborts when the clock is closed, after which it may refuse to be read. */
  readonly closed?: AbortSignal;
}

// Not a member of the clock: users would see it, and a symbol key keeps a class from shaking out.
const featuresByClock = new WeakMap<Clock, ClockFeatures>();
const NO_FEATURES: ClockFeatures = {};
let defaultClock: Clock;

export function declareFeatures(clock: Clock, features: ClockFeatures): void {
  featuresByClock.set(clock, features);
}

export function featuresOf(clock: Clock): ClockFeatures {
  return featuresByClock.get(clock) ?? NO_FEATURES;
}

/** The platform hands its clock down, so that nothing below it depends on Node or on a page. */
export function provideDefaultClock(clock: Clock): void {
  defaultClock = clock;
}

/** Checks a `clock` option. */
export function clockOrDefault(clock: Clock | undefined): Clock {
  return clock === undefined ? defaultClock : checkClock(clock, 'clock');
}

/** The cheapest way to read a clock in milliseconds. */
export function millisecondsOf(clock: Clock): () => number {
  return featuresOf(clock).nowMs ?? ((): number => clock.now().toMilliseconds());
}

/** The cheapest way to be woken often. `receiver` is the callback's `this`. */
export function recurringWakeupOn(
  clock: Clock,
  callback: () => void,
  precision: Precision,
  receiver?: object,
): RecurringWakeup {
  return (
    featuresOf(clock).recurringWakeup?.(callback, precision, receiver) ??
    new WakeupSeries(clock, callback, precision, receiver)
  );
}

/** For any clock: each setting is a call of its `wakeAt`. */
class WakeupSeries implements RecurringWakeup {
  readonly #clock: Clock;
  readonly #callback: () => void;
  readonly #options: WakeOptions;
  #latest: Wakeup | undefined;
  #refed: boolean = true;

  constructor(clock: Clock, callback: () => void, precision: Precision, receiver?: object) {
    this.#clock = clock;
    // Its own context, and not that of whoever happens to set it again.
    const context = host().captureContext();
    this.#callback = (): void => context.run(callback, receiver);
    this.#options = { precision };
  }

  set(ticks: bigint): void {
    this.cancel();
    const deadline = new UncheckedTime(ticks, UNCHECKED);
    this.#latest = this.#clock.wakeAt(deadline, this.#callback, this.#options);
    if (!this.#refed) this.#latest.unref();
  }

  suspend(): void {
    if (featuresOf(this.#clock).real) this.set(MAX_TICKS);
  }

  cancel(): void {
    this.#latest?.cancel();
  }

  ref(): void {
    this.#refed = true;
    this.#latest?.ref();
  }

  unref(): void {
    this.#refed = false;
    this.#latest?.unref();
  }
}
