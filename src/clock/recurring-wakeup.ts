import { UNCHECKED, UncheckedTime } from '../time/game-time.ts';
import type { Clock, Precision, WakeOptions, Wakeup } from './clock.ts';

/** A wake-up that is set again and again. It starts unset, and keeps what `unref` said. */
export interface RecurringWakeup extends Wakeup {
  /** Replaces any earlier setting. `dueTicks` must be in the range of `GameTime`. */
  set(dueTicks: bigint): void;
}

export type RecurringWakeupMaker = (callback: () => void, precision: Precision) => RecurringWakeup;

/** For any clock: each setting is a call of its `wakeAt`. */
export class WakeupSeries implements RecurringWakeup {
  readonly #clock: Clock;
  readonly #callback: () => void;
  readonly #options: WakeOptions;
  #latest: Wakeup | undefined;
  #refed: boolean = true;

  constructor(clock: Clock, callback: () => void, precision: Precision) {
    this.#clock = clock;
    this.#callback = callback;
    this.#options = { precision };
  }

  set(ticks: bigint): void {
    this.cancel();
    const deadline = new UncheckedTime(ticks, UNCHECKED);
    this.#latest = this.#clock.wakeAt(deadline, this.#callback, this.#options);
    if (!this.#refed) this.#latest.unref();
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
