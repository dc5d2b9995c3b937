import type { GameTime } from '../time/game-time.ts';
import type { Clock, WakeOptions, Wakeup } from './clock.ts';
import { type ClockFeatures, featuresOf, recurringWakeupOn } from './features.ts';
import { type RecurringWakeup, setWait, type Wait, type WaitOwner } from './wait.ts';
import { WaitQueue } from './wait-queue.ts';

/** A clock that cannot wake anything by itself. */
export interface RelayedClock {
  now(): GameTime;
  /** When to look at `now()` again for this deadline, on the carrier. Early is safe. */
  carrierTimeOf(deadlineTicks: bigint): GameTime;
}

/**
 * Waits on one clock, served by another, the carrier. Each callback runs in a wake-up of its own
 * there, so the carrier's rules for errors and promise jobs hold here too.
 */
export class Relay implements WaitOwner {
  readonly #clock: RelayedClock;
  readonly #carrier: Clock;
  readonly #carrierFeatures: ClockFeatures;
  readonly #queue: WaitQueue = new WaitQueue();
  /** On the carrier, and set for the wait `#armedFor`. */
  readonly #wakeup: RecurringWakeup;
  #armedFor: Wait | undefined;
  /** Further wake-ups that are on their way, for waits that fell due together. */
  #extraWakeups: number = 0;
  /** Set only while something waits, so that the carrier keeps no idle relay in memory. */
  #unwatchCarrier: ((() => void) | undefined)[] | undefined;

  constructor(clock: RelayedClock, carrier: Clock) {
    this.#clock = clock;
    this.#carrier = carrier;
    this.#carrierFeatures = featuresOf(carrier);
    this.#wakeup = recurringWakeupOn(carrier, () => this.#runFirst());
  }

  /** What every relayed clock can do. Its owner declares these, with any of its own. */
  get features(): ClockFeatures {
    const { real } = this.#carrierFeatures;
    return { carrier: this.#carrier, ...(real && { real }) };
  }

  wakeAt(deadline: GameTime, callback: () => void, options?: WakeOptions): Wakeup {
    return setWait(this, deadline, callback, options);
  }

  enqueue(wait: Wait): void {
    this.#queue.add(wait);
    this.onChange();
  }

  onChange(): void {
    if (this.#queue.first !== this.#armedFor) this.rearm();
    else if (this.#queue.refCount > 0) this.#wakeup.ref();
    else this.#wakeup.unref();
  }

  /** Call it when the clock has been corrected against the carrier. */
  readonly rearm = (): void => {
    const { first } = this.#queue;
    const { closed, watchSetBack, watchRestart } = this.#carrierFeatures;
    this.#armedFor = first;
    if (first === undefined || closed?.aborted) {
      this.#wakeup.cancel();
      for (const unwatch of this.#unwatchCarrier ?? []) unwatch?.();
      this.#unwatchCarrier = undefined;
      return;
    }
    this.#unwatchCarrier ??= [watchSetBack?.(this.rearm), watchRestart?.(this.rearm)];
    const { ticks } = this.#clock.carrierTimeOf(first.ticks);
    // That call may have read a clock whose `onSnap` changed the waits, and so set it already.
    if (this.#armedFor !== first) return;
    this.#wakeup.set(ticks, first.precision);
    this.onChange();
  };

  cancelAll(): void {
    for (let wait = this.#queue.first; wait; wait = this.#queue.first) this.#queue.remove(wait);
    this.rearm();
  }

  #runFirst(): void {
    let wait: Wait | undefined;
    try {
      wait = this.#takeFirstIfDue();
    } finally {
      // Also after a failed reading, or no wait would ever run again.
      this.rearm();
    }
    wait?.context.run(wait.callback);
  }

  #takeFirstIfDue(): Wait | undefined {
    if (this.#queue.size === 0) return undefined;
    // Read first: a reading may correct the clock, and so call back into this relay.
    const { ticks } = this.#clock.now();
    const { first } = this.#queue;
    if (first === undefined || first.ticks > ticks) return undefined;
    this.#queue.remove(first);
    if (this.#extraWakeups === 0) this.#setExtraWakeups(this.#queue.surveyUpTo(ticks).count - 1);
    return first;
  }

  /** One after the other, each wake-up would wait for a turn of the event loop. These share one. */
  #setExtraWakeups(count: number): void {
    for (; this.#extraWakeups < count; this.#extraWakeups++) {
      this.#carrier.wakeAt(this.#carrier.now(), this.#onExtraWakeup, { precision: 'eco' }).unref();
    }
  }

  readonly #onExtraWakeup = (): void => {
    this.#extraWakeups--;
    this.#runFirst();
  };
}
