import { type CallContext, host } from '../host/host.ts';
import type { GameTime } from '../time/game-time.ts';
import { checkWakeArguments, type Precision, type WakeOptions, type Wakeup } from './clock.ts';

/** A wake-up that can be set again and again. It starts unset, and keeps what `unref` said. */
export interface RecurringWakeup extends Wakeup {
  /** Replaces any earlier setting. `ticks` must be in the range of `GameTime`. */
  set(ticks: bigint, precision: Precision): void;
}

/** What runs waits: the scheduler, a virtual clock or a relay. */
export interface WaitOwner {
  /** Puts a wait that has just been set into a queue. */
  enqueue(wait: Wait): void;
  /** One of its waits was cancelled, ref'd or unref'd. */
  onChange?(): void;
}

/** What a wait needs from the queue that it is in. */
interface Container {
  refCount: number;
  remove(wait: Wait): void;
}

let nextOrder = 0;

/** A callback and its deadline, on any of the package's clocks. */
export class Wait implements RecurringWakeup {
  ticks: bigint = 0n;
  /** Rises with each setting, and decides between equal deadlines. */
  order: number = 0;
  /** Undefined unless it is pending. The next three are its place there. */
  queue: Container | undefined = undefined;
  heapIndex: number = -1;
  previous: Wait | undefined = undefined;
  next: Wait | undefined = undefined;
  precision: Precision = 'balanced';
  refed: boolean = true;
  readonly callback: () => void;
  readonly context: CallContext;
  readonly #owner: WaitOwner;

  constructor(owner: WaitOwner, callback: () => void, context: CallContext) {
    this.#owner = owner;
    this.callback = callback;
    this.context = context;
  }

  set(ticks: bigint, precision: Precision): void {
    this.queue?.remove(this);
    this.ticks = ticks;
    this.order = nextOrder++;
    this.precision = precision;
    this.#owner.enqueue(this);
  }

  cancel(): void {
    if (this.queue === undefined) return;
    this.queue.remove(this);
    this.#owner.onChange?.();
  }

  ref(): void {
    this.#setRefed(true);
  }

  unref(): void {
    this.#setRefed(false);
  }

  isBefore(other: Wait): boolean {
    return this.ticks < other.ticks || (this.ticks === other.ticks && this.order < other.order);
  }

  #setRefed(refed: boolean): void {
    if (refed === this.refed) return;
    this.refed = refed;
    if (this.queue === undefined) return;
    this.queue.refCount += refed ? 1 : -1;
    this.#owner.onChange?.();
  }
}

/** `Clock.wakeAt` for any owner of waits. */
export function setWait(
  owner: WaitOwner,
  deadline: GameTime,
  callback: () => void,
  options: WakeOptions | undefined,
): Wait {
  const precision = checkWakeArguments(deadline, callback, options);
  const wait = new Wait(owner, callback, host().captureContext());
  wait.set(deadline.ticks, precision);
  return wait;
}
