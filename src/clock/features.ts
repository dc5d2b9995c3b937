import { type CallContext, host } from '../host/host.ts';
import { UNCHECKED, UncheckedTime } from '../time/game-time.ts';
import { type Clock, checkClock, type Precision, type Wakeup } from './clock.ts';
import type { RecurringWakeup } from './wait.ts';

/** What one of this package's clocks can do beyond `Clock`. Look it up once, not at each tick. */
export interface ClockFeatures {
  /** It moves by itself, also while a callback runs. */
  readonly real?: true;
  /** It has the zero and the pace of `performance.now()`, and so of a screen's timestamps. */
  readonly onPageTime?: true;
  /** A reading that makes no `GameTime`. */
  readonly nowMs?: () => number;
  /** A wake-up that is cheaper to set again than `wakeAt` is to call. */
  readonly recurringWakeup?: (callback: () => void, context: CallContext) => RecurringWakeup;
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

/** The cheapest way to be woken often. It calls back in `context`, whoever sets it. */
export function recurringWakeupOn(
  clock: Clock,
  callback: () => void,
  context: CallContext = host().captureContext(),
): RecurringWakeup {
  return (
    featuresOf(clock).recurringWakeup?.(callback, context) ??
    new WakeupSeries(clock, () => context.run(callback))
  );
}

/** For any clock: each setting is a call of its `wakeAt`. */
class WakeupSeries implements RecurringWakeup {
  readonly #clock: Clock;
  readonly #callback: () => void;
  #latest: Wakeup | undefined;
  #changes: number = 0;
  #refed: boolean = true;

  constructor(clock: Clock, callback: () => void) {
    this.#clock = clock;
    this.#callback = callback;
  }

  set(ticks: bigint, precision: Precision): void {
    this.cancel();
    const changes = this.#changes;
    const deadline = new UncheckedTime(ticks, UNCHECKED);
    const wakeup = this.#clock.wakeAt(deadline, this.#callback, { precision });
    if (!this.#refed) wakeup.unref();
    // `wakeAt` may read a clock whose `onSnap` cancels this wake-up, or sets it again.
    if (changes === this.#changes) this.#latest = wakeup;
    else wakeup.cancel();
  }

  cancel(): void {
    this.#changes++;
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
