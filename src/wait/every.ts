import { checkFunction, isThenable } from '../check/arguments.ts';
import type { Clock } from '../clock/clock.ts';
import type { RecurringWakeup } from '../clock/features.ts';
import { featuresOf, recurringWakeupOn } from '../clock/features.ts';
import type { Period } from '../time/rate.ts';
import { watchAbort } from './abort.ts';
import { BeatSchedule, type Tick, type TickerOptions } from './beat-schedule.ts';
import { checkWaitOptions } from './sleep.ts';

/** A running `every`. Disposing of it stops it. */
export interface Ticker extends Disposable {
  /** Resolves once the ticker has stopped, or was aborted, and the last callback has settled. */
  readonly done: Promise<void>;
  /** No further tick runs. */
  stop(): void;
  /** Keeps the process alive while the ticker runs. This is the default. */
  ref(): void;
  /** Lets the process exit while the ticker runs. */
  unref(): void;
}

/**
 * Calls back on each beat of `period`, never early and without drift. If the callback returns a
 * promise, the next call waits for it. A callback that throws or rejects does not stop the ticker.
 */
export function every(
  period: Period,
  callback: (tick: Tick) => unknown,
  options: TickerOptions = {},
): Ticker {
  return new CallbackTicker(period, callback, options);
}

/** One object with no closure of its own, so that a tick in a crowd misses the cache less often. */
class CallbackTicker extends BeatSchedule implements Ticker {
  readonly #callback: (tick: Tick) => unknown;
  readonly #clock: Clock;
  readonly #wakeup: RecurringWakeup;
  readonly #unwatch: (() => void)[] | undefined;
  #stopped: boolean = false;
  #calling: boolean = false;
  #done: Promise<void> | undefined;
  #resolveDone: (() => void) | undefined;

  constructor(period: Period, callback: (tick: Tick) => unknown, options: TickerOptions) {
    const { clock, signal, precision, ref } = checkWaitOptions(options);
    super(period, clock, options);
    checkFunction(callback, 'callback');
    this.#callback = callback;
    this.#clock = clock;
    this.#wakeup = recurringWakeupOn(clock, this.#tick, precision, this);
    if (!ref) this.unref();
    this.#stopped = signal?.aborted ?? false;
    this.#scheduleNext();
    const { closed } = featuresOf(clock);
    if ((signal ?? closed) !== undefined && !this.#stopped) {
      this.#unwatch = [signal, closed].flatMap((end) =>
        end ? watchAbort(end, () => this.stop()) : [],
      );
    }
  }

  get done(): Promise<void> {
    this.#done ??= new Promise((resolve) => {
      this.#resolveDone = resolve;
      if (this.#stopped && !this.#calling) resolve();
    });
    return this.#done;
  }

  stop(): void {
    this.#stopped = true;
    this.#wakeup.cancel();
    for (const unwatch of this.#unwatch ?? []) unwatch();
    if (!this.#calling) this.#resolveDone?.();
  }

  ref(): void {
    this.#wakeup.ref();
  }

  unref(): void {
    this.#wakeup.unref();
  }

  [Symbol.dispose](): void {
    this.stop();
  }

  #tick(): void {
    if (this.#calling || this.exhausted) return;
    const callback = this.#callback;
    let pending = false;
    this.#calling = true;
    try {
      const result = callback(this.take(this.#clock.now()));
      if (isThenable(result)) {
        // A rejection stays unhandled, as it does from an async callback of setInterval.
        void Promise.resolve(result).finally(() => this.#scheduleNext());
        pending = true;
        if (!this.#stopped) this.#wakeup.suspend?.();
      }
    } finally {
      if (!pending) this.#scheduleNext();
    }
  }

  #scheduleNext(): void {
    this.#calling = false;
    if (this.#stopped) {
      this.#resolveDone?.();
      return;
    }
    this.#wakeup.set(this.advance());
  }
}
