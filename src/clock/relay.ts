import { type CallContext, host } from '../host/host.ts';
import type { GameTime } from '../time/game-time.ts';
import {
  type Clock,
  checkWakeArguments,
  type Precision,
  type WakeOptions,
  type Wakeup,
} from './clock.ts';
import { Deadline, DeadlineQueue } from './deadline-queue.ts';
import { type ClockFeatures, featuresOf } from './features.ts';

/** A clock that cannot wake anything by itself. */
export interface RelayedClock {
  now(): GameTime;
  /** When to look at `now()` again for this deadline, on the carrier. Early is safe. */
  carrierTimeOf(deadlineTicks: bigint): GameTime;
}

class RelayedWait extends Deadline implements Wakeup {
  readonly callback: () => void;
  readonly precision: Precision;
  readonly context: CallContext = host().captureContext();
  refed: boolean = true;
  readonly #relay: Relay;

  constructor(ticks: bigint, callback: () => void, precision: Precision, relay: Relay) {
    super(ticks);
    this.callback = callback;
    this.precision = precision;
    this.#relay = relay;
  }

  cancel(): void {
    this.#relay.cancel(this);
  }

  ref(): void {
    this.#relay.setRefed(this, true);
  }

  unref(): void {
    this.#relay.setRefed(this, false);
  }
}

/**
 * Waits on one clock, served by a single wake-up on another, the carrier. Each callback gets a
 * wake-up of its own, so the carrier's rules for errors and promise jobs hold here too.
 */
export class Relay {
  readonly #clock: RelayedClock;
  readonly #carrier: Clock;
  readonly #queue: DeadlineQueue<RelayedWait> = new DeadlineQueue();
  #wakeup: Wakeup | undefined;
  #refCount: number = 0;

  constructor(clock: RelayedClock, carrier: Clock) {
    this.#clock = clock;
    this.#carrier = carrier;
  }

  /** What every relayed clock can do. Its owner declares these, with any of its own. */
  get features(): ClockFeatures {
    const { real } = featuresOf(this.#carrier);
    return { carrier: this.#carrier, ...(real && { real }) };
  }

  wakeAt(deadline: GameTime, callback: () => void, options?: WakeOptions): Wakeup {
    const precision = checkWakeArguments(deadline, callback, options);
    const wait = new RelayedWait(deadline.ticks, callback, precision, this);
    this.#queue.add(wait);
    this.#refCount++;
    if (this.#queue.first === wait) this.rearm();
    else this.#applyRef();
    return wait;
  }

  /** Call it when the clock has been corrected against the carrier. */
  rearm(): void {
    const { first } = this.#queue;
    this.#wakeup?.cancel();
    this.#wakeup = undefined;
    if (first === undefined) return;
    const { ticks, precision } = first;
    this.#wakeup = this.#carrier.wakeAt(this.#clock.carrierTimeOf(ticks), this.#wake, {
      precision,
    });
    this.#applyRef();
  }

  cancelAll(): void {
    for (let wait = this.#queue.first; wait; wait = this.#queue.first) this.#remove(wait);
    this.rearm();
  }

  cancel(wait: RelayedWait): void {
    if (wait.slot < 0) return;
    const wasFirst = this.#queue.first === wait;
    this.#remove(wait);
    if (wasFirst) this.rearm();
    else this.#applyRef();
  }

  setRefed(wait: RelayedWait, refed: boolean): void {
    if (wait.slot < 0 || wait.refed === refed) return;
    wait.refed = refed;
    this.#refCount += refed ? 1 : -1;
    this.#applyRef();
  }

  readonly #wake = (): void => {
    // Read first: a reading may correct the clock, and so call back into this relay.
    const { ticks } = this.#clock.now();
    const { first } = this.#queue;
    const due = first !== undefined && first.ticks <= ticks;
    if (due) this.#remove(first);
    this.rearm();
    if (due) first.context.run(first.callback);
  };

  #remove(wait: RelayedWait): void {
    this.#queue.remove(wait);
    if (wait.refed) this.#refCount--;
  }

  #applyRef(): void {
    if (this.#refCount > 0) this.#wakeup?.ref();
    else this.#wakeup?.unref();
  }
}
